#include "plan/own_data.h"

enum { PAIRS_PER_ROW = 10, FEWEST_PAIRS = 2000, MOST_PAIRS = 200000, MOST_RANK = 64 };

void append_own_constraints(GString *config, const Dataset *dataset) {
    size_t classes = dataset->classes ? dataset->class_names->len : 2;
    size_t pairs = MAX(40 * classes * (classes - 1), PAIRS_PER_ROW * dataset->rows);
    g_string_append_printf(config, "\n[constraints]\npairs = %zu\n",
                           CLAMP(pairs, FEWEST_PAIRS, MOST_PAIRS));
}

static bool has_key(const Method *method, const char *key) {
    for (size_t i = 0; method->tables[i]; i++)
        if (param_find(method->tables[i], key))
            return true;
    return false;
}

void append_own_method(GString *config, const Method *method, const Dataset *dataset, size_t rank) {
    g_string_append_printf(config, "\n[method %s]\n", method->name);
    bool is_large = MIN(dataset->dim, dataset->rows / 4) > MOST_RANK;
    if (rank == 0 && is_large && !method->needs_full_rank && !method->is_identity)
        rank = MOST_RANK;
    if (rank)
        g_string_append_printf(config, "rank = %zu\n", rank);
    if (has_key(method, "solver"))
        g_string_append(config, "solver = online\n");
}
