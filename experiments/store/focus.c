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
                            "CREATE TEMP VIEW latest_runs AS"
                            " SELECT * FROM runs WHERE id IN (SELECT run FROM temp.focus)");
        format_copy_views(database);
    }
    database_execute(
        database, "REPLACE INTO temp.focus SELECT experiment, id FROM runs WHERE id = ?", "i", run);
}

void focus_on_latest(Database *database) {
    if (!is_focused(database))
        return;
    database_run_script(database, "DROP VIEW temp.latest_runs; DROP TABLE temp.focus");
    format_copy_views(database);
}

void focus_narrow(Database *database, size_t repeats, size_t fold) {
    format_copy_views(database);
    g_autofree char *slots = g_strdup_printf(
        "CREATE TEMP VIEW slots AS SELECT * FROM main.slots WHERE repeat <= %zu", repeats);
    g_autofree char *measurements = g_strdup_printf(
        "CREATE TEMP VIEW measurements AS SELECT trial, metric, ifnull((SELECT f.value FROM"
        " fold_scores AS f WHERE (f.trial, f.metric, fold) = (m.trial, m.metric, %zu)), value)"
        " AS value FROM main.measurements AS m",
        fold);
    database_run_script(database, slots);
    if (fold)
        database_run_script(database, measurements);
}

void focus_widen(Database *database) {
    database_run_script(database,
                        "DROP VIEW IF EXISTS temp.slots; DROP VIEW IF EXISTS temp.measurements");
}
