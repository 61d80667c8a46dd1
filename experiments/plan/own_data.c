#include "plan/own_data.h"

enum { MOST_RANK = 64, MOST_ROWS_IN_BATCH = 5000, MOST_ROWS_IN_SEARCH = 10000 };

static bool has_key(const Method *method, const char *key) {
    for (size_t i = 0; method->tables[i]; i++)
        if (param_find(method->tables[i], key))
            return true;
    return false;
}

void append_own_method(GString *config, const Method *method, const Dataset *dataset, size_t rank) {
    g_string_append_printf(config, "\n[method %s]\n", method->name);
    bool is_large = MIN(dataset->dim, dataset->rows / 4) > MOST_RANK;
    if (rank == 0 && is_large && !method->needs_full_rank && !method->is_identity &&
        !method->fit_unaided)
        rank = MOST_RANK;
    if (rank)
        g_string_append_printf(config, "rank = %zu\n", rank);
    /* At full rank a step costs d³, however few pairs it sees. */
    if (has_key(method, "solver") && dataset->rows > MOST_ROWS_IN_BATCH && !method->needs_full_rank)
        g_string_append(config, "solver = online\n");
    if (has_key(method, "rows") && dataset->rows > MOST_ROWS_IN_SEARCH)
        g_string_append_printf(config, "rows = %d\n", MOST_ROWS_IN_SEARCH);
}
