#include "plan/load.h"

#include "common/text.h"
#include "data/hashing.h"

GHashTable *dataset_cache_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)dataset_free);
}

static void note_once(Plan *plan, const char *origin, const char *text) {
    g_autofree char *note = origin ? g_strconcat(origin, ": ", text, NULL) : g_strdup(text);
    if (!names_include(plan->notes, note))
        g_ptr_array_add(plan->notes, g_steal_pointer(&note));
}

static const Dataset *read_once(const Problem *problem, bool hashed, Plan *plan, GHashTable *cache,
                                GError **error) {
    ReadOptions options = {.label_type = plan->kind->label_type
                                             ? plan->kind->label_type(problem->settings)
                                             : LABEL_CLASS};
    if (!header_choice(settings_text(problem->settings, "header"), &options.header, error))
        return NULL;
    g_autoptr(GString) key = g_string_new(problem->source->digest);
    g_string_append_printf(key, " %d %d %d", hashed, options.label_type, options.header);
    for (const ReadKey *option = read_keys; option->name; option++) {
        const char *text = READ_OPTION(&options, option) =
            settings_text(problem->settings, option->name);
        g_string_append_printf(key, "\n%s%s", text ? "=" : "", text ? text : "");
    }
    Dataset *dataset = g_hash_table_lookup(cache, key->str);
    if (dataset || !(dataset = data_source_read(problem->source, &options, error)))
        return dataset;
    if (hashed) {
        g_ptr_array_set_size(dataset->notes, 0); /* the first reading gave these */
        dataset_hash(dataset);
    }
    g_hash_table_insert(cache, g_strdup(key->str), dataset);
    for (guint i = 0; i < dataset->notes->len; i++)
        note_once(plan, g_hash_table_size(plan->sources) > 1 ? problem->source->name : NULL,
                  dataset->notes->pdata[i]);
    return dataset;
}

static bool needs_dense_rows(const Plan *plan) {
    for (guint i = 0; i < plan->variants->len && !plan->kind->takes_sparse_rows; i++)
        if (!g_array_index(plan->variants, Variant, i).method->fit_unaided)
            return true;
    return false;
}

static bool load_problem(Problem *problem, Plan *plan, GHashTable *cache, GError **error) {
    if (!(problem->dataset = read_once(problem, false, plan, cache, error)))
        return false;
    return !needs_hashing(problem->dataset) || !needs_dense_rows(plan) ||
           (problem->hashed = read_once(problem, true, plan, cache, error));
}

static void note_warning(Plan *plan, const Trial *trial) {
    g_autofree char *warning = plan->kind->warning ? plan->kind->warning(trial) : NULL;
    if (warning)
        note_once(plan, trial->origin, warning);
}

bool plan_load(Plan *plan, GHashTable *cache, GError **error) {
    for (guint i = 0; i < plan->problems->len; i++) {
        Problem *problem = &g_array_index(plan->problems, Problem, i);
        if (problem->source && !problem_is_absent(problem) &&
            !load_problem(problem, plan, cache, error))
            return false;
    }
    for (guint i = 0; i < plan->cells->len; i++) {
        if (problem_is_absent(plan_cell(plan, i)->problem))
            continue;
        Trial trial = plan_trial(plan, plan_cell(plan, i), 1);
        if (!kind_check(plan->kind, &trial, error))
            return false;
        note_warning(plan, &trial);
    }
    plan->is_loaded = true;
    return true;
}
