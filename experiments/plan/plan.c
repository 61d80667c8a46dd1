#include "plan/plan.h"

#include <math.h>

void plan_free(Plan *plan) {
    g_array_unref(plan->problems);
    g_array_unref(plan->variants);
    g_array_unref(plan->cells);
    g_array_unref(plan->section_keys);
    g_ptr_array_unref(plan->notes);
    g_ptr_array_unref(plan->sweeps);
    g_ptr_array_unref(plan->scripts);
    g_hash_table_unref(plan->sources);
    g_string_chunk_free(plan->chunks);
    g_clear_pointer(&plan->file, ini_file_free);
    g_strfreev(plan->overrides);
    g_free(plan->name);
    g_free(plan);
}

void plan_keep_key(Plan *plan, const char *type, const char *name, const char *key,
                   const char *value) {
    SectionKey kept = {type, g_string_chunk_insert(plan->chunks, name),
                       g_string_chunk_insert(plan->chunks, key),
                       g_string_chunk_insert(plan->chunks, value)};
    g_array_append_val(plan->section_keys, kept);
}

const char *plan_find_key(const Plan *plan, const char *type, const char *name, const char *key) {
    for (guint i = 0; i < plan->section_keys->len; i++) {
        const SectionKey *kept = &g_array_index(plan->section_keys, SectionKey, i);
        if (g_str_equal(kept->type, type) && g_str_equal(kept->name, name) &&
            g_str_equal(kept->key, key))
            return kept->value;
    }
    return NULL;
}

double plan_time_limit(const Plan *plan, const Cell *cell) {
    enum { HOUR = 3600 };
    bool may_hang = cell->variant->script && isinf(plan->time_limit);
    return settings_real_or(cell->variant->settings, "time_limit",
                            may_hang ? HOUR : plan->time_limit);
}

size_t plan_trial_count(const Plan *plan) {
    size_t repeats = 0;
    for (guint i = 0; i < plan->problems->len; i++)
        repeats += g_array_index(plan->problems, Problem, i).repeats;
    return repeats * plan->variants->len;
}

Trial plan_trial(const Plan *plan, const Cell *cell, size_t repeat) {
    return (Trial){.problem = cell->problem->settings,
                   .dataset = cell->problem->dataset,
                   .method = cell->variant->method,
                   .settings = cell->variant->settings,
                   .script = cell->variant->script,
                   .origin = cell->variant->origin,
                   .seed = plan->seed,
                   .repeat = repeat};
}

bool value_is_overridden(const Value *value) {
    return value && value->origin && g_str_has_prefix(value->origin, "--set ");
}

char *plan_folder_of(const Plan *plan, const Value *value) {
    return value_is_overridden(value) ? g_strdup(".") : g_path_get_dirname(plan->file->path);
}
