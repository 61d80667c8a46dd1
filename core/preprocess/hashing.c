#include "preprocess/hashing.h"

bool needs_hashing(const Dataset *dataset) {
    return !dataset->features && dataset->dim > 2 * HASHED_DIM &&
           (double)dataset->rows * (double)dataset->dim > 5e7;
}

size_t hashed_column(size_t column, double *sign) {
    uint64_t bits = (column + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    *sign = bits >> 63 ? -1 : 1;
    return (bits >> 32) % HASHED_DIM;
}

void dataset_hash(Dataset *dataset) {
    g_autofree double *row = g_new0(double, HASHED_DIM);
    for (size_t i = 0, from = 0, to = 0; i < dataset->rows; i++) {
        for (; from < dataset->row_starts[i + 1]; from++) {
            double sign = 0;
            size_t column = hashed_column(dataset->columns[from], &sign);
            row[column] += sign * dataset->entries[from];
        }
        for (uint32_t column = 0; column < HASHED_DIM; column++) {
            if (row[column] == 0)
                continue;
            dataset->columns[to] = column;
            dataset->entries[to++] = row[column];
            row[column] = 0;
        }
        dataset->row_starts[i + 1] = to;
    }
    dataset_note(dataset, "%zu sparse columns are hashed into %d for methods that need dense rows",
                 dataset->dim, HASHED_DIM);
    dataset->dim = HASHED_DIM;
}
