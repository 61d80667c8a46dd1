/* Dense linear algebra on views. Nothing here allocates, and no output may overlap an input
 * unless the formula says so. */
#pragma once

#include "base/kernels.h"

typedef enum { PSD_SET, PSD_ADD } psd_update;
typedef enum { PSD_NN, PSD_TN, PSD_NT } psd_transposition; /* A B, AᵀB or A Bᵀ */

static inline void psd_multiply_by_kernel(psd_matrix c, psd_update update, double scale,
                                          psd_matrix a, psd_matrix b, psd_transposition form) {
    bool nt = form == PSD_NT;
    if (form == PSD_TN)
        psd_kernels->inner_products(&c, &a, &b);
    else
        psd_kernels->combine(&c, update == PSD_ADD, scale, &a,
                             &(psd_weights){b.at, nt ? b.stride : 1, nt ? 1 : b.stride});
}

void psd_multiply_large(psd_matrix c, psd_update update, double scale, psd_matrix a, psd_matrix b,
                        psd_transposition form);

/* Inline, since a call that copies the views takes as long as a small product. */
static inline __attribute__((always_inline)) void psd_multiply(psd_matrix c, psd_update update,
                                                               double scale, psd_matrix a,
                                                               psd_matrix b,
                                                               psd_transposition form) {
    enum { SMALL = 1 << 18 }; /* multiplications: too few for BLAS, or for threads */
    if (a.rows * a.cols * c.cols < SMALL)
        psd_multiply_by_kernel(c, update, scale, a, b, form);
    else
        psd_multiply_large(c, update, scale, a, b, form);
}

/* C = AᵀB */
static inline void psd_multiply_tn(psd_matrix c, psd_matrix a, psd_matrix b) {
    psd_multiply(c, PSD_SET, 1, a, b, PSD_TN);
}

static inline void psd_multiply_nn(psd_matrix c, psd_update update, double scale, psd_matrix a,
                                   psd_matrix b) {
    psd_multiply(c, update, scale, a, b, PSD_NN);
}

static inline void psd_multiply_nt(psd_matrix c, psd_update update, double scale, psd_matrix a,
                                   psd_matrix b) {
    psd_multiply(c, update, scale, a, b, PSD_NT);
}

/* Each of these takes about half the work of a full product. */
void psd_symmetric_tn(psd_matrix c, psd_matrix a, psd_matrix b); /* C = AᵀB, if that is symmetric */
void psd_gram(psd_matrix c, psd_matrix a);                       /* C = AᵀA */
void psd_multiply_upper(psd_matrix c, psd_matrix a,
                        psd_matrix t); /* C = A T; T is 0 below its diagonal */

void psd_copy(psd_matrix to, psd_matrix from);
void psd_transpose(psd_matrix to, psd_update update, double scale, psd_matrix from);
double psd_trace(psd_matrix square);
void psd_set_identity(psd_matrix matrix);
void psd_mirror_upper(psd_matrix square); /* copies the upper triangle to the lower */
void psd_symmetrise(psd_matrix square);   /* A = (A + Aᵀ)/2 */

void psd_zero(double *values, size_t count);
void psd_scale(double *values, double factor, size_t count);
bool psd_all_finite(const double *values, size_t count);

void psd_mean_column(double *mean, psd_matrix points);
/* Subtracts the mean column from each column, and writes that mean. */
void psd_centre(psd_matrix points, double *mean);

static inline double psd_dot(const double *x, const double *y, size_t count) {
    return psd_kernels->dot(x, y, count);
}

/* out = x + scale · y; `out` may be either of them. */
static inline void psd_add_scaled(double *out, const double *x, double scale, const double *y,
                                  size_t count) {
    psd_kernels->add_scaled(out, x, scale, y, count);
}
