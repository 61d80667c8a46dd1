#include "auto/floats.h"

#include "base/threads.h"

#include <cblas.h>

typedef struct {
    psd_floats c, a, b;
    psd_transposition form;
    psd_update update;
    float scale;
} product;

/* Computes a part of the longer side of C. */
static void sgemm_part(void *context, size_t thread, size_t first, size_t count) {
    (void)thread;
    const product *p = context;
    bool by_rows = p->c.rows > p->c.cols, tn = p->form == PSD_TN, nt = p->form == PSD_NT;
    size_t row = by_rows ? first : 0, col = by_rows ? 0 : first;
    cblas_sgemm(CblasColMajor, tn ? CblasTrans : CblasNoTrans, nt ? CblasTrans : CblasNoTrans,
                (int)(by_rows ? count : p->c.rows), (int)(by_rows ? p->c.cols : count),
                (int)(tn ? p->a.rows : p->a.cols), p->scale,
                tn ? psd_float_column(p->a, row) : p->a.at + row, (int)p->a.rows,
                nt ? p->b.at + col : psd_float_column(p->b, col), (int)p->b.rows,
                p->update == PSD_ADD ? 1.0F : 0.0F, psd_float_column(p->c, col) + row,
                (int)p->c.rows);
}

void psd_float_product(psd_floats c, psd_update update, float scale, psd_floats a, psd_floats b,
                       psd_transposition form) {
    size_t work = psd_min(c.rows, c.cols) * (form == PSD_TN ? a.rows : a.cols);
    psd_share_parts(sgemm_part, &(product){c, a, b, form, update, scale},
                    psd_cut_for_blas(psd_max(c.rows, c.cols), work / 2));
}

/* Some columns of the triangle: the square on the diagonal, and what lies below it. */
static void add_triangle_part(void *context, size_t thread, size_t first, size_t count) {
    (void)thread;
    const product *p = context;
    int side = (int)p->c.rows, depth = (int)p->a.cols, width = (int)count;
    const float *a = p->a.at + first;
    float *c = psd_float_column(p->c, first) + first;
    cblas_ssyrk(CblasColMajor, CblasLower, CblasNoTrans, width, depth, p->scale, a, side, 1, c,
                side);
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasTrans, side - (int)first - width, width, depth,
                p->scale, a + count, side, a, side, 1, c + count, side);
}

void psd_float_outer_products(psd_floats c, float scale, psd_floats a) {
    psd_share_parts(add_triangle_part, &(product){c, a, .scale = scale},
                    psd_cut_up(c.rows, psd_max(64, psd_worth_a_task(a.rows * a.cols / 4)), 16));
}

void psd_float_centre(psd_floats points, double *mean) {
    psd_zero(mean, points.rows);
    for (size_t j = 0; j < points.cols; j++)
        for (size_t i = 0; i < points.rows; i++)
            mean[i] += psd_float_column(points, j)[i];
    psd_scale(mean, 1 / (double)points.cols, points.rows);
    for (size_t j = 0; j < points.cols; j++)
        for (size_t i = 0; i < points.rows; i++)
            psd_float_column(points, j)[i] -= (float)mean[i];
}

void psd_narrow(float *to, const double *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = (float)from[i];
}

void psd_widen(double *to, const float *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}
