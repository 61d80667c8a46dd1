#include "sgd/curvature.h"

#include <cblas.h>
#include <math.h>

psd_outer_sum psd_take_outer_sum(psd_arena *arena, const psd_risk *risk, size_t side) {
    return (psd_outer_sum){psd_take_matrix(arena, side, side),
                           psd_take_matrix(arena, side, risk->margins.cols)};
}

static void add_outer_products(const psd_outer_sum *outer, size_t count) {
    int side = (int)outer->sum.rows;
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, side, (int)count, 1, outer->vectors.at,
                side, 1, outer->sum.at, side);
}

void psd_add_hessians(const psd_outer_sum *hessian, const psd_risk *risk, size_t first,
                      const double *slopes, size_t count) {
    psd_zero(hessian->vectors.at, hessian->vectors.rows * count);
    for (size_t i = 0; i < count; i++) {
        double size = fabs(slopes[i]);
        double curvature = risk->loss->type == PSDLAB_LOGISTIC ? fmax(size * (1 - size), 0) : 1;
        psd_add_row(psd_column(hessian->vectors, i), sqrt(curvature), risk->samples, first + i);
    }
    add_outer_products(hessian, count);
}

void psd_add_gradient_squares(const psd_outer_sum *squares, const psd_risk *risk,
                              const double *theta, size_t first, const double *slopes,
                              size_t count) {
    size_t dim = risk->samples->dim;
    psd_zero(squares->vectors.at, dim * count);
    for (size_t i = 0; i < count; i++) {
        double *gradient = psd_column(squares->vectors, i);
        psd_add_scaled(gradient, gradient, risk->loss->l2, theta, dim);
        psd_add_row(gradient, slopes[i], risk->samples, first + i);
    }
    add_outer_products(squares, count);
}
