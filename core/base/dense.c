#include "base/dense.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* BLAS packs its operands, which pays once each is used often and they outgrow the cache. */
static bool suits_blas(size_t rows, size_t cols, size_t depth, size_t reused_numbers) {
    enum { WIDE = 64, REUSED = 16, CACHED_NUMBERS = 40000, LONG = 4096 };
    size_t least = psd_min(rows, psd_min(cols, depth)), most = psd_max(rows, psd_max(cols, depth));
    /* With one long side, our own kernels work on cached panels. */
    bool is_skinny = rows + cols + depth - least - most < WIDE && most <= LONG;
    return least >= WIDE || (least >= REUSED && reused_numbers > CACHED_NUMBERS && !is_skinny);
}

static void gemm(psd_matrix c, psd_update update, double scale, psd_matrix a, bool a_transposed,
                 psd_matrix b, bool b_transposed) {
    cblas_dgemm(CblasColMajor, a_transposed ? CblasTrans : CblasNoTrans,
                b_transposed ? CblasTrans : CblasNoTrans, (int)c.rows, (int)c.cols,
                (int)(a_transposed ? a.rows : a.cols), scale, a.at, (int)a.stride, b.at,
                (int)b.stride, update == PSD_ADD, c.at, (int)c.stride);
}

void psd_multiply_tn(psd_matrix c, psd_matrix a, psd_matrix b) {
    if (suits_blas(c.rows, c.cols, a.rows, a.rows * a.cols))
        gemm(c, PSD_SET, 1, a, true, b, false);
    else
        psd_kernels->inner_products(&c, &a, &b);
}

static void multiply(psd_matrix c, psd_update update, double scale, psd_matrix a, psd_matrix b,
                     bool b_transposed) {
    if (suits_blas(c.rows, c.cols, a.cols, a.rows * psd_min(a.cols, 64))) {
        gemm(c, update, scale, a, false, b, b_transposed);
        return;
    }
    psd_weights weights = {b.at, b_transposed ? b.stride : 1, b_transposed ? 1 : b.stride};
    psd_kernels->combine(&c, update == PSD_ADD, scale, &a, &weights);
}

void psd_multiply_nn(psd_matrix c, psd_update update, double scale, psd_matrix a, psd_matrix b) {
    multiply(c, update, scale, a, b, false);
}

void psd_multiply_nt(psd_matrix c, psd_update update, double scale, psd_matrix a, psd_matrix b) {
    multiply(c, update, scale, a, b, true);
}

/* Columns to take at once where only a triangle matters. */
static size_t triangle_block(size_t side) {
    return side < 128 ? 12 : 64;
}

void psd_gram(psd_matrix c, psd_matrix a) {
    for (size_t first = 0, block = triangle_block(a.cols); first < a.cols; first += block) {
        size_t count = psd_min(block, a.cols - first), end = first + count;
        psd_matrix upper = psd_rows(psd_columns(c, first, count), 0, end);
        psd_multiply_tn(upper, psd_columns(a, 0, end), psd_columns(a, first, count));
        psd_transpose(psd_rows(psd_columns(c, 0, first), first, count), PSD_SET, 1,
                      psd_rows(upper, 0, first));
    }
}

void psd_multiply_upper(psd_matrix c, psd_matrix a, psd_matrix t) {
    size_t block = triangle_block(t.cols) / 2;
    for (size_t first = 0; first < t.cols; first += block) {
        size_t count = psd_min(block, t.cols - first), end = first + count;
        psd_multiply_nn(psd_columns(c, first, count), PSD_SET, 1, psd_columns(a, 0, end),
                        psd_rows(psd_columns(t, first, count), 0, end));
    }
}

void psd_copy(psd_matrix to, psd_matrix from) {
    if (to.stride == to.rows && from.stride == to.rows) {
        memcpy(to.at, from.at, to.rows * to.cols * sizeof(double));
        return;
    }
    for (size_t j = 0; j < to.cols; j++)
        memcpy(psd_column(to, j), psd_column(from, j), to.rows * sizeof(double));
}

void psd_transpose(psd_matrix to, psd_update update, double scale, psd_matrix from) {
    psd_kernels->transpose(&to, update == PSD_ADD, scale, &from);
}

void psd_set_identity(psd_matrix matrix) {
    for (size_t j = 0; j < matrix.cols; j++) {
        psd_zero(psd_column(matrix, j), matrix.rows);
        if (j < matrix.rows)
            psd_column(matrix, j)[j] = 1;
    }
}

void psd_symmetrise(psd_matrix square) {
    for (size_t j = 0; j < square.cols; j++)
        for (size_t i = 0; i < j; i++) {
            double *upper = psd_column(square, j) + i, *lower = psd_column(square, i) + j;
            *upper = *lower = (*upper + *lower) / 2;
        }
}

void psd_zero(double *values, size_t count) {
    memset(values, 0, count * sizeof(double));
}

void psd_scale(double *values, double factor, size_t count) {
    psd_kernels->scale(values, factor, values, count);
}

bool psd_all_finite(const double *values, size_t count) {
    /* x − x is 0 for a finite x, and NaN otherwise. */
    return psd_kernels->squared_distance(values, values, count) == 0;
}

void psd_centre(psd_matrix points, double *mean) {
    psd_zero(mean, points.rows);
    for (size_t j = 0; j < points.cols; j++)
        psd_add_scaled(mean, mean, 1 / (double)points.cols, psd_column(points, j), points.rows);
    for (size_t j = 0; j < points.cols; j++)
        psd_add_scaled(psd_column(points, j), psd_column(points, j), -1, mean, points.rows);
}
