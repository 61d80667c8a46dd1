#include "auto/table.h"

#include <cblas.h>
#include <string.h>

psd_table_row psd_row_of(psd_subset set, size_t i) {
    const psd_table *table = set.table;
    size_t row = set.rows[i];
    if (!table->row_starts)
        return (psd_table_row){table->values + row * table->dim, NULL, table->dim};
    size_t start = table->row_starts[row];
    return (psd_table_row){table->values + start, table->columns + start,
                           table->row_starts[row + 1] - start};
}

void psd_gather(psd_floats out, psd_subset set) {
    for (size_t i = 0; i < set.count; i++) {
        psd_table_row row = psd_row_of(set, i);
        float *to = psd_float_column(out, i);
        if (!row.columns) {
            memcpy(to, row.values, out.rows * sizeof *to);
            continue;
        }
        memset(to, 0, out.rows * sizeof *to);
        for (size_t at = 0; at < row.count; at++)
            to[row.columns[at]] = row.values[at];
    }
}

static void multiply_sparse(psd_floats out, psd_floats in, psd_subset set, bool backward) {
    for (size_t i = 0; i < set.count; i++) {
        psd_table_row row = psd_row_of(set, i);
        for (size_t at = 0; at < row.count; at++) {
            size_t j = row.columns[at];
            cblas_saxpy((int)in.rows, row.values[at], psd_float_column(in, backward ? i : j), 1,
                        psd_float_column(out, backward ? j : i), 1);
        }
    }
}

static psdlab_status multiply(psd_floats out, psd_floats in, psd_subset set, bool backward) {
    enum { BLOCK = 512 };
    memset(out.at, 0, out.rows * out.cols * sizeof *out.at);
    if (set.table->row_starts) {
        multiply_sparse(out, in, set, backward);
        return PSDLAB_OK;
    }
    PSD_ARENA(arena);
    psd_floats x = psd_take_floats(&arena, set.table->dim, psd_min(BLOCK, set.count));
    for (size_t first = 0; x.at && first < set.count; first += BLOCK) {
        psd_subset block = psd_slice(set, first, BLOCK);
        x.cols = block.count;
        psd_gather(x, block);
        if (backward)
            psd_float_product(out, PSD_ADD, 1, psd_float_columns(in, first, x.cols), x, PSD_NT);
        else
            psd_float_product(psd_float_columns(out, first, x.cols), PSD_ADD, 1, in, x, PSD_NN);
    }
    return psd_arena_status(&arena);
}

psdlab_status psd_project(psd_floats out, psd_floats map, psd_subset set) {
    return multiply(out, map, set, false);
}

psdlab_status psd_back_project(psd_floats out, psd_floats mix, psd_subset set) {
    return multiply(out, mix, set, true);
}
