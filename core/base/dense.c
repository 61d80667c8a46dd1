#include "base/dense.h"

#include "base/threads.h"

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

typedef struct {
    psd_matrix c, a, b;
    psd_transposition form;
    psd_update update;
    double scale;
    bool by_blas;
} product;

static inline void compute(const product *p) {
    psd_matrix c = p->c, a = p->a, b = p->b;
    bool tn = p->form == PSD_TN, nt = p->form == PSD_NT;
    if (p->by_blas)
        cblas_dgemm(CblasColMajor, tn ? CblasTrans : CblasNoTrans, nt ? CblasTrans : CblasNoTrans,
                    (int)c.rows, (int)c.cols, (int)(tn ? a.rows : a.cols), p->scale, a.at,
                    (int)a.stride, b.at, (int)b.stride, p->update == PSD_ADD, c.at, (int)c.stride);
    else
        psd_multiply_by_kernel(c, p->update, p->scale, a, b, p->form);
}

/* Of the longer side of C. */
static void compute_part(void *context, size_t thread, size_t first, size_t count) {
    (void)thread;
    product p = *(const product *)context;
    if (p.c.rows > p.c.cols) {
        p.c = psd_rows(p.c, first, count);
        p.a = p.form == PSD_TN ? psd_columns(p.a, first, count) : psd_rows(p.a, first, count);
    } else {
        p.c = psd_columns(p.c, first, count);
        p.b = p.form == PSD_NT ? psd_rows(p.b, first, count) : psd_columns(p.b, first, count);
    }
    compute(&p);
}

void psd_multiply_large(psd_matrix c, psd_update update, double scale, psd_matrix a, psd_matrix b,
                        psd_transposition form) {
    product p = {c, a, b, form, update, .scale = scale};
    size_t depth = p.form == PSD_TN ? p.a.rows : p.a.cols;
    size_t reused = p.a.rows * (p.form == PSD_TN ? p.a.cols : psd_min(p.a.cols, 64));
    size_t side = psd_max(p.c.rows, p.c.cols), work = psd_min(p.c.rows, p.c.cols) * depth;
    p.by_blas = suits_blas(p.c.rows, p.c.cols, depth, reused);
    if (side * work < 2 * PSD_TASK_WORK)
        compute(&p);
    else /* our kernels sum each entry in one order, whatever its tile */
        psd_share_parts(compute_part, &p,
                        p.by_blas ? psd_cut_for_blas(side, work)
                                  : psd_cut_for_threads(side, psd_worth_a_task(work), 8));
}

/* Columns to take at once where only a triangle matters. */
static size_t triangle_block(size_t side) {
    return side < 128 ? 12 : 64;
}

void psd_symmetric_tn(psd_matrix c, psd_matrix a, psd_matrix b) {
    for (size_t first = 0, block = triangle_block(a.cols); first < a.cols; first += block) {
        size_t count = psd_min(block, a.cols - first), end = first + count;
        psd_matrix upper = psd_rows(psd_columns(c, first, count), 0, end);
        psd_multiply_tn(upper, psd_columns(a, 0, end), psd_columns(b, first, count));
        if (first)
            psd_transpose(psd_rows(psd_columns(c, 0, first), first, count), PSD_SET, 1,
                          psd_rows(upper, 0, first));
    }
}

void psd_gram(psd_matrix c, psd_matrix a) {
    if (a.cols == 1)
        *c.at = psd_dot(a.at, a.at, a.rows);
    else
        psd_symmetric_tn(c, a, a);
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

double psd_trace(psd_matrix square) {
    double sum = 0;
    for (size_t i = 0; i < square.rows; i++)
        sum += psd_column(square, i)[i];
    return sum;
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

void psd_mirror_upper(psd_matrix square) {
    for (size_t j = 0; j < square.cols; j++)
        for (size_t i = 0; i < j; i++)
            psd_column(square, i)[j] = psd_column(square, j)[i];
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

void psd_mean_column(double *mean, psd_matrix points) {
    psd_zero(mean, points.rows);
    for (size_t j = 0; j < points.cols; j++)
        psd_add_scaled(mean, mean, 1 / (double)points.cols, psd_column(points, j), points.rows);
}

void psd_centre(psd_matrix points, double *mean) {
    psd_mean_column(mean, points);
    for (size_t j = 0; j < points.cols; j++)
        psd_add_scaled(psd_column(points, j), psd_column(points, j), -1, mean, points.rows);
}
