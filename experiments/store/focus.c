/* A temporary view hides a stored table or view of its name, and the temporary copies of the views
 * then refer to it. */
#include "store/focus.h"

#include "common/text.h"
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

static void hide(Database *database, const char *table, const char *columns, const char *rest) {
    g_autofree char *sql = g_strdup_printf(
        "DROP VIEW IF EXISTS temp.%s; CREATE TEMP VIEW %s AS SELECT %s FROM main.%s AS stored %s",
        table, table, columns, table, rest);
    database_run_script(database, sql);
}

void focus_on_repeats(Database *database, size_t repeats) {
    format_copy_views(database);
    g_autofree char *condition = g_strdup_printf("WHERE repeat <= %zu", repeats);
    hide(database, "slots", "*", condition);
}

void focus_on_fold(Database *database, size_t fold) {
    g_autofree char *columns =
        g_strdup_printf("trial, metric, ifnull((SELECT value FROM fold_scores WHERE (trial, metric,"
                        " fold) = (stored.trial, stored.metric, %zu)), value) AS value",
                        fold);
    hide(database, "measurements", columns, "");
}

void focus_on_constant(Database *database, double value) {
    g_autofree char *columns =
        g_strdup_printf("trial, metric, CAST(%s AS REAL) AS value", number_exact(value).text);
    g_autofree char *of_curves = g_strconcat(columns, ", step, seconds", NULL);
    hide(database, "measurements", columns, "");
    hide(database, "curve_points", of_curves, "");
}

void focus_widen(Database *database) {
    database_run_script(database, "DROP VIEW IF EXISTS temp.slots;"
                                  "DROP VIEW IF EXISTS temp.measurements;"
                                  "DROP VIEW IF EXISTS temp.curve_points");
}
