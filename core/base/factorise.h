/* Factorisations and matrix functions. Each checks that its input is finite: LAPACK may hang on
 * Inf, or report success. All matrices are unpadded. */
#pragma once

#include "base/dense.h"

/* ---- For use inside an iteration: these allocate nothing ---- */

/* Overwrites A with the upper triangular T of A = TᵀT. False unless A is positive definite. */
bool psd_cholesky(psd_matrix square);
/* T⁻¹, for A + shift · I = TᵀT. This needs both triangles of A, which may be padded, or be the same
 * matrix as the inverse. */
bool psd_inverse_cholesky(psd_matrix inverse, psd_matrix symmetric, double shift);

/* `scratch` holds as many numbers as A, and `pivots` one for each row. False if A is singular. */
bool psd_invert(psd_matrix inverse, psd_matrix a, double *scratch, int *pivots);

/* Q = qf(Y): the orthonormal factor of Y = Q T, where T is triangular with a positive diagonal.
 * May overwrite Y. `scratch` holds cols² numbers. False if Y is too near singular. */
bool psd_qf(psd_matrix q, psd_matrix y, double *scratch);

/* U ← qf(U − scale · P Fᵀ) in O(rows · cols · k), for an orthonormal U and a P whose k columns are
 * orthogonal to it. `gram` is PᵀP, and k is at most PSD_MOST_UPDATE_RANK. */
void psd_update_qf(psd_matrix u, double scale, psd_matrix p, psd_matrix gram, psd_matrix f,
                   double *scratch);
size_t psd_update_qf_scratch_size(size_t cols, size_t k);

/* Those updates assume UᵀU = I, so rounding errors add up. This removes them once they show.
 * `scratch` holds (rows + cols) · cols numbers. False if U is lost. */
bool psd_keep_orthonormal(psd_matrix u, double *scratch);

/* out = exp(scale · A), for a symmetric A. `scratch` holds 4 n² numbers. False on overflow. */
bool psd_exp_symmetric(psd_matrix out, double scale, psd_matrix symmetric, double *scratch);
/* The same for φ(X) = (exp(X) − I)/X = Σ Xᵏ/(k + 1)!, and any square A. */
bool psd_exp_ratio(psd_matrix out, double scale, psd_matrix a, double *scratch);

/* Overwrites a symmetric matrix with its eigenvectors, for rising `values`. False on failure. */
bool psd_eigen_in_place(psd_matrix symmetric, double *values, double *scratch);
size_t psd_eigen_scratch_size(size_t side);

/* The orthogonal Q nearest to a square A, which it destroys: U Vᵀ for A = U Σ Vᵀ. */
bool psd_nearest_rotation(psd_matrix q, psd_matrix a, double *scratch);
size_t psd_rotation_scratch_size(size_t side);

/* ---- For setting up ---- */

/* The largest vectors.cols eigenvalues, falling, and their eigenvectors. Reads only the upper
 * triangle of `symmetric`, and destroys both. */
psdlab_status psd_top_eigen(psd_matrix vectors, double *values, psd_matrix symmetric);

/* The thin A = U diag(values) Vᵀ, for rows ≥ cols. */
psdlab_status psd_svd(psd_matrix u, double *values, psd_matrix v_transposed, psd_matrix a);

/* Replaces A by qf(A), whatever its condition; dependent columns become new directions. */
psdlab_status psd_orthonormalise(psd_matrix a);
