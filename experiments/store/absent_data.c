#include "store/absent_data.h"

#include "plan/identity.h"
#include "store/forced.h"
#include "store/runs.h"

#include <glib/gstdio.h>

/* By name, the digest that each absent set had when it was last run. */
static GHashTable *last_digests(const Plan *plan, Database *database) {
    static const char sql[] =
        "SELECT value FROM runs CROSS JOIN section_keys ON run = id"
        " WHERE (type, name) = ('data', ?) AND key IN ('digest', 'recalled') ORDER BY id DESC";
    GHashTable *digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GList) sources = g_hash_table_get_values(plan->sources);
    for (const GList *item = sources; item; item = item->next) {
        const DataSource *source = item->data;
        char *digest = source->missing ? database_text(database, sql, "s", source->name) : NULL;
        if (digest)
            g_hash_table_insert(digests, g_strdup(source->name), digest);
    }
    return digests;
}

static gboolean has_no_result(void *name, G_GNUC_UNUSED void *digest, void *with_results) {
    return !g_hash_table_contains(with_results, name);
}

/* Returns whether any set was dropped. */
static bool drop_sets_without_results(GHashTable *digests, Plan *plan, Database *database) {
    forced_recall(plan, database, 0);
    g_autoptr(GHashTable) with_results = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < plan->cells->len; i++) {
        const Cell *cell = plan_cell(plan, i);
        /* An outside method's trials have no final identity yet, so they may be finished. */
        if (problem_is_absent(cell->problem) &&
            (cell->variant->script || store_is_finished(database, trial_id(cell, 1).text)))
            g_hash_table_add(with_results, cell->problem->source->name);
    }
    return g_hash_table_foreach_remove(digests, has_no_result, with_results) > 0;
}

static bool plan_again(Plan **plan, GHashTable *digests, GError **error) {
    Plan *fresh =
        plan_with_digests(g_steal_pointer(&(*plan)->file), (*plan)->overrides, digests, error);
    if (!fresh)
        return false;
    plan_free(*plan);
    *plan = fresh;
    return true;
}

bool recall_absent_sets(Plan **plan, Database *database, GError **error) {
    g_autoptr(GHashTable) digests = last_digests(*plan, database);
    return g_hash_table_size(digests) == 0 ||
           (plan_again(plan, digests, error) &&
            (!drop_sets_without_results(digests, *plan, database) ||
             plan_again(plan, digests, error)));
}

bool recall_absent_data(GPtrArray *plans, const char *database_path, GError **error) {
    GStatBuf file;
    if (g_stat(database_path, &file) != 0 || file.st_size == 0)
        return true;
    g_autoptr(Database) database = database_open(database_path, DATABASE_READ, error);
    if (!database)
        return false;
    for (guint p = 0; p < plans->len; p++)
        if (!recall_absent_sets((Plan **)&plans->pdata[p], database, error))
            return false;
    return database_check(database, error);
}
