/* A temporary view hides a stored table or view of its name, and the temporary copies of the views
 * then refer to it. */
#include "store/focus.h"

#include "store/format.h"

static bool is_focused(Database *database) {
    return database_integer(database,
                            "SELECT count(*) FROM sqlite_temp_schema WHERE name = 'focus'", "");
}

void focus_on_run(Database *database, int64_t run) {
    if (!is_focused(database)) {
        database_run_script(database,
                            "CREATE TEMP TABLE focus (experiment TEXT PRIMARY KEY, run INTEGER);"
                            "DROP VIEW IF EXISTS temp.latest_runs;"
                            "CREATE TEMP VIEW latest_runs AS SELECT * FROM runs WHERE id IN ("
                            " SELECT run FROM focus UNION ALL SELECT id FROM main.latest_runs"
                            " WHERE experiment NOT IN (SELECT experiment FROM focus))");
        format_copy_views(database);
    }
    database_execute(database, "REPLACE INTO focus SELECT experiment, id FROM runs WHERE id = ?",
                     "i", run);
}

void focus_on_only(Database *database, const GArray *runs) {
    for (guint i = 0; i < runs->len; i++)
        focus_on_run(database, g_array_index(runs, int64_t, i));
    database_execute(database, "INSERT OR IGNORE INTO focus SELECT experiment, NULL FROM runs", "");
}
