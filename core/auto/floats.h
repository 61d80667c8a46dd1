/* Unpadded column-major matrices in single precision, whose products go to BLAS. */
#pragma once

#include "base/dense.h"

typedef struct {
    float *at;
    size_t rows, cols;
} psd_floats;

static inline psd_floats psd_take_floats(psd_arena *arena, size_t rows, size_t cols) {
    return (psd_floats){psd_take_items(arena, rows, cols, sizeof(float)), rows, cols};
}

static inline float *psd_float_column(psd_floats matrix, size_t col) {
    return matrix.at + col * matrix.rows;
}

static inline psd_floats psd_float_columns(psd_floats matrix, size_t first, size_t count) {
    return (psd_floats){psd_float_column(matrix, first), matrix.rows, count};
}

/* C = scale · A B, AᵀB or A Bᵀ */
void psd_float_product(psd_floats c, psd_update update, float scale, psd_floats a, psd_floats b,
                       psd_transposition form);

/* The lower triangle of C += scale · A Aᵀ */
void psd_float_outer_products(psd_floats c, float scale, psd_floats a);

/* Subtracts the mean column from each column. `mean` is scratch. */
void psd_float_centre(psd_floats points, double *mean);

void psd_narrow(float *to, const double *from, size_t count);
void psd_widen(double *to, const float *from, size_t count);
