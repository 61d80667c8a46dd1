#include "plan/load.h"

#include "base/text.h"
#include "preprocess/copies.h"

GHashTable *dataset_cache_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)dataset_free);
}

static void note_once(Plan *plan, const char *origin, const char *text) {
    g_autofree char *note = origin ? g_strconcat(origin, ": ", text, NULL) : g_strdup(text);
    if (!names_include(plan->notes, note))
        g_ptr_array_add(plan->notes, g_steal_pointer(&note));
}

static bool join_copies(Dataset *dataset, GError **error) {
    Rows rows = dataset_rows(dataset);
    uint32_t *groups = NULL;
    size_t copies = 0;
    if (!group_copies(&rows, &groups, &copies, error))
        return false;
    if (groups) {
        g_free(dataset->groups);
        dataset->groups = groups;
    }
    /* A set's own split stays as it is. */
    char *note = dataset->train_rows ? NULL : copies_note(copies, rows.count);
    if (note)
        g_ptr_array_add(dataset->notes, note);
    return true;
}

static const Dataset *read_once(const Problem *problem, Plan *plan, GHashTable *cache,
                                GError **error) {
    ReadOptions options = {.label_type = plan->kind->label_type
                                             ? plan->kind->label_type(problem->settings)
                                             : LABEL_CLASS};
    if (!header_choice(settings_text(problem->settings, "header"), &options.header, error))
        return NULL;
    g_autoptr(GString) key = g_string_new(problem->source->digest);
    bool joins_copies = settings_is(problem->settings, "copies", "together");
    g_string_append_printf(key, " %d %d %d", options.label_type, options.header, joins_copies);
    for (const ReadKey *option = read_keys; option->name; option++) {
        const char *text = READ_OPTION(&options, option) =
            settings_text(problem->settings, option->name);
        g_string_append_printf(key, "\n%s%s", text ? "=" : "", text ? text : "");
    }
    Dataset *dataset = g_hash_table_lookup(cache, key->str);
    if (dataset || !(dataset = data_source_read(problem->source, &options, error)))
        return dataset;
    g_hash_table_insert(cache, g_strdup(key->str), dataset);
    if (joins_copies && !join_copies(dataset, error))
        return NULL;
    for (guint i = 0; i < dataset->notes->len; i++)
        note_once(plan, g_hash_table_size(plan->sources) > 1 ? problem->source->name : NULL,
                  dataset->notes->pdata[i]);
    return dataset;
}

static void note_warnings(Plan *plan, const Trial *trial) {
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    kind_warn(plan->kind, trial, warnings);
    for (guint i = 0; i < warnings->len; i++)
        note_once(plan, trial->origin, warnings->pdata[i]);
}

bool plan_load(Plan *plan, GHashTable *cache, GError **error) {
    for (guint i = 0; i < plan->problems->len; i++) {
        Problem *problem = &g_array_index(plan->problems, Problem, i);
        if (problem->source && !problem_is_absent(problem) &&
            !(problem->dataset = read_once(problem, plan, cache, error)))
            return false;
    }
    for (guint i = 0; i < plan->cells->len; i++) {
        if (problem_is_absent(plan_cell(plan, i)->problem))
            continue;
        Trial trial = plan_trial(plan, plan_cell(plan, i), 1);
        if (!kind_check(plan->kind, &trial, error))
            return false;
        note_warnings(plan, &trial);
    }
    plan->is_loaded = true;
    return true;
}
