#include "kinds/sparse_rows.h"

#include "preprocess/hashing.h"

#include <string.h>

bool keeps_rows_sparse(const Trial *trial) {
    return trial->method->fit_unaided && trial->dataset && needs_hashing(trial->dataset);
}

static const size_t *span_of(const Part *part, size_t i, const Dataset *set) {
    return set->row_starts + (size_t)part->features[i];
}

psdlab_samples sparse_rows_of(const Part *part, const Dataset *set, GPtrArray *owner) {
    size_t *starts = g_new0(size_t, part->rows + 1);
    for (size_t i = 0; i < part->rows; i++)
        starts[i + 1] = starts[i] + span_of(part, i, set)[1] - span_of(part, i, set)[0];
    uint32_t *columns = g_new(uint32_t, starts[part->rows] + 1);
    double *values = g_new(double, starts[part->rows] + 1);
    for (size_t i = 0; i < part->rows; i++) {
        size_t from = *span_of(part, i, set), length = starts[i + 1] - starts[i];
        memcpy(columns + starts[i], set->columns + from, length * sizeof *columns);
        memcpy(values + starts[i], set->entries + from, length * sizeof *values);
    }
    g_ptr_array_add(owner, starts);
    g_ptr_array_add(owner, columns);
    g_ptr_array_add(owner, values);
    return (psdlab_samples){part->rows, set->dim, values, NULL, starts, columns};
}

double *sparse_embedding(const Fold *fold, const Dataset *set, const double *factor, size_t rank) {
    size_t known = fold->train.rows, rows = known + fold->test.rows;
    double *embedded = g_new0(double, rows *rank);
    for (size_t k = 0; k < rank; k++)
        for (size_t i = 0; i < rows; i++) {
            const size_t *span =
                i < known ? span_of(&fold->train, i, set) : span_of(&fold->test, i - known, set);
            for (size_t at = span[0]; at < span[1]; at++)
                embedded[i * rank + k] +=
                    set->entries[at] * factor[k * set->dim + set->columns[at]];
        }
    return embedded;
}
