#include "plan/load.h"

#include "data/hashing.h"

GHashTable *dataset_cache_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)dataset_free);
}

static bool load_problem(Problem *problem, Plan *plan, GHashTable *cache, GError **error) {
    ReadOptions options = {.label_type = plan->kind->label_type
                                             ? plan->kind->label_type(problem->settings)
                                             : LABEL_CLASS,
                           .label = settings_text(problem->settings, "label"),
                           .ignore = settings_text(problem->settings, "ignore"),
                           .header = header_choice(settings_text(problem->settings, "header"))};
    g_autofree char *key =
        g_strdup_printf("%s %d %d %d\n%s\n%s", problem->source->digest,
                        plan->kind->takes_sparse_rows, options.label_type, options.header,
                        options.label ? options.label : "", options.ignore ? options.ignore : "");
    problem->dataset = g_hash_table_lookup(cache, key);
    if (problem->dataset)
        return true;
    Dataset *dataset = data_source_read(problem->source, &options, error);
    if (!dataset)
        return false;
    if (!plan->kind->takes_sparse_rows && needs_hashing(dataset))
        dataset_hash(dataset);
    g_hash_table_insert(cache, g_steal_pointer(&key), dataset);
    for (guint i = 0; i < dataset->notes->len; i++)
        g_ptr_array_add(plan->notes, g_strdup(dataset->notes->pdata[i]));
    problem->dataset = dataset;
    return true;
}

bool plan_load(Plan *plan, GHashTable *cache, GError **error) {
    for (guint i = 0; i < plan->problems->len; i++) {
        Problem *problem = &g_array_index(plan->problems, Problem, i);
        if (problem->source && !load_problem(problem, plan, cache, error))
            return false;
    }
    for (guint i = 0; i < plan->cells->len; i++) {
        Trial trial = plan_trial(plan, plan_cell(plan, i), 1);
        if (!kind_check(plan->kind, &trial, error))
            return false;
    }
    return true;
}
