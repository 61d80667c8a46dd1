/* A view of a column-major matrix. Points are columns, so formulas read as in the papers. */
#pragma once

#include "base/arena.h"

#include <math.h>

typedef struct {
    double *at;
    size_t rows, cols;
    size_t stride; /* from one column to the next */
} psd_matrix;

/* A view has no const: the parameter that a function writes to comes first. */
static inline psd_matrix psd_view(const double *at, size_t rows, size_t cols) {
    return (psd_matrix){(double *)at, rows, cols, rows};
}

static inline double *psd_column(psd_matrix matrix, size_t col) {
    return matrix.at + col * matrix.stride;
}

static inline psd_matrix psd_columns(psd_matrix matrix, size_t first, size_t count) {
    return (psd_matrix){psd_column(matrix, first), matrix.rows, count, matrix.stride};
}

static inline psd_matrix psd_rows(psd_matrix matrix, size_t first, size_t count) {
    return (psd_matrix){matrix.at + first, count, matrix.cols, matrix.stride};
}

static inline size_t psd_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t psd_max(size_t a, size_t b) {
    return a > b ? a : b;
}

/* The index of the first least value. NaN counts as the worst, so if all are NaN it is 0. */
static inline size_t psd_argmin(const double *values, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] < values[best] || (isnan(values[best]) && !isnan(values[i])))
            best = i;
    return best;
}

static inline size_t psd_parts_of(size_t count, size_t part) {
    return (count + part - 1) / part;
}

static inline psd_matrix psd_take_matrix(psd_arena *arena, size_t rows, size_t cols) {
    return psd_view(psd_take_items(arena, rows, cols, sizeof(double)), rows, cols);
}

/* A padded matrix has zeros below each column, up to a whole number of vectors. */
enum { PSD_PADDING = 4 };

static inline size_t psd_padded(size_t rows) {
    return psd_parts_of(rows, PSD_PADDING) * PSD_PADDING;
}

static inline psd_matrix psd_take_padded(psd_arena *arena, size_t rows, size_t cols) {
    size_t stride = psd_padded(rows);
    return (psd_matrix){psd_take_items(arena, stride, cols, sizeof(double)), rows, cols, stride};
}
