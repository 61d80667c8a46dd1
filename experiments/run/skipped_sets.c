#include "run/skipped_sets.h"

#include "plan/identity.h"
#include "run/replan.h"
#include "store/absent_data.h"
#include "store/runs.h"

static bool lacks_earlier_set(Database *database, int64_t run) {
    static const char sql[] =
        "SELECT count(*) FROM (SELECT name FROM runs AS own JOIN runs USING (experiment)"
        " CROSS JOIN section_keys ON run = runs.id WHERE own.id = ?1 AND type = 'data'"
        " EXCEPT SELECT name FROM section_keys WHERE (run, type) = (?1, 'data'))";
    return database_integer(database, sql, "i", run);
}

/* Whether the plan has all of the run's cells, and another one with a result. */
static bool shows_more(const Plan *plan, Database *database, int64_t run) {
    static const char sql[] = "SELECT trial FROM runs JOIN cells USING (plan)"
                              " JOIN slots ON (cell, repeat) = (cells.id, 1) WHERE runs.id = ?";
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < plan->cells->len; i++)
        g_hash_table_add(others, g_strdup(trial_id(plan_cell(plan, i), 1).text));
    g_autoptr(GHashTable) own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_all = true, has_result = false;
    for (sqlite3_stmt *row = database_query(database, sql, "i", run); database_next(database, row);)
        if (g_hash_table_add(own, g_strdup(column_text(row, 0))))
            has_all &= g_hash_table_remove(others, column_text(row, 0)) != 0;
    g_autoptr(GList) trials = g_hash_table_get_keys(others);
    for (const GList *trial = trials; trial && !has_result; trial = trial->next)
        has_result = store_is_finished(database, trial->data);
    return has_all && has_result;
}

bool keep_skipped_sets(Database *database, int64_t run, GError **error) {
    g_auto(Replanned) again = {0};
    bool widens =
        lacks_earlier_set(database, run) && replan(&again, database, run, NULL, NULL, NULL) &&
        recall_absent_sets(&again.plan, database, NULL) &&
        replan_recall(again.plan, database, run, NULL) && shows_more(again.plan, database, run);
    return !widens || store_change_plan(database, run, again.plan, error);
}
