#include "base/factorise.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

static bool is_finite(psd_matrix matrix) {
    return psd_all_finite(matrix.at, matrix.rows * matrix.cols);
}

static bool factorise(psd_matrix t, psd_matrix a, double shift, bool inverse) {
    int n = (int)a.rows;
    if (n <= PSD_SMALL_SIDE)
        return psd_kernels->cholesky(&t, &a, shift, inverse);
    if (t.at != a.at)
        psd_copy(t, a);
    for (size_t j = 0; j < t.cols; j++) {
        psd_column(t, j)[j] += shift;
        psd_zero(psd_column(t, j) + j + 1, t.rows - j - 1);
    }
    return is_finite(t) && LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, t.at, n) == 0 &&
           (!inverse || LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', n, t.at, n) == 0);
}

bool psd_cholesky(psd_matrix square) {
    psd_mirror_upper(square);
    return factorise(square, square, 0, false);
}

bool psd_inverse_cholesky(psd_matrix inverse, psd_matrix symmetric, double shift) {
    return factorise(inverse, symmetric, shift, true);
}

bool psd_invert(psd_matrix inverse, psd_matrix a, double *scratch, int *pivots) {
    int n = (int)a.rows;
    psd_copy(psd_view(scratch, a.rows, a.cols), a);
    psd_set_identity(inverse);
    return is_finite(a) &&
           LAPACKE_dgesv_work(LAPACK_COL_MAJOR, n, n, scratch, n, pivots, inverse.at, n) == 0;
}

/* Q = Y T⁻¹ with TᵀT = YᵀY. Returns ‖Y‖²‖T⁻¹‖²/r², a measure of cond(Y)², or NaN. */
static double divide_by_cholesky(psd_matrix q, psd_matrix y, double *scratch) {
    size_t r = y.cols;
    psd_matrix t = psd_view(scratch, r, r);
    psd_gram(t, y);
    double size = psd_trace(t);
    if (!psd_inverse_cholesky(t, t, 0))
        return NAN;
    psd_multiply_upper(q, y, t);
    return size * psd_dot(t.at, t.at, r * r) / (double)(r * r);
}

bool psd_qf(psd_matrix q, psd_matrix y, double *scratch) {
    /* Cholesky QR loses orthogonality as cond(Y)²; a second round restores it. */
    double condition = divide_by_cholesky(q, y, scratch);
    if (condition > 100) {
        psd_copy(y, q);
        condition = divide_by_cholesky(q, y, scratch);
    }
    return condition <= 100;
}

size_t psd_update_qf_scratch_size(size_t cols, size_t k) {
    return psd_padded(k) * (k + 2 * cols + 2) + cols;
}

/* Gram–Schmidt. Each uⱼ is already orthogonal to the columns before it, so only P has to be
 * projected off them. With H = PᵀP for what is left of P, column j has the length
 * t = √(1 + fⱼᵀH fⱼ), and projecting it off adds qⱼ hᵀ to P and takes h hᵀ from H, for h = H fⱼ/t.
 */
static void project_off(psd_matrix h_columns, double *scales, psd_matrix gram, psd_matrix weights,
                        double *scratch) {
    size_t k = gram.rows, stride = h_columns.stride;
    psd_matrix left = {scratch, k, k, stride};
    double *zero = psd_column(left, k), *unused = zero + stride;
    psd_copy(left, gram);
    for (size_t j = 0; j < weights.cols; j++) {
        double *h = psd_column(h_columns, j);
        double square =
            1 + psd_kernels->quadratic_form(h, unused, &left, psd_column(weights, j), zero);
        psd_kernels->add_outer(&left, -1 / square, h);
        scales[j] = 1 / sqrt(square);
    }
    for (size_t j = 0; j < weights.cols; j++)
        psd_scale(psd_column(h_columns, j), scales[j], k);
}

/* For one column of P, that adds fⱼ² to 1/H. */
static void project_one_off(psd_matrix h_columns, double *scales, double gram, psd_matrix weights) {
    double before = 1; /* `gram` over H */
    for (size_t j = 0; j < weights.cols; j++) {
        double f = *psd_column(weights, j), after = before + gram * f * f;
        double inverse = 1 / sqrt(before * after);
        scales[j] = before * inverse;
        *psd_column(h_columns, j) = gram * f * inverse;
        before = after;
    }
}

void psd_update_qf(psd_matrix u, double scale, psd_matrix p, psd_matrix gram, psd_matrix f,
                   double *scratch) {
    size_t k = p.cols, r = u.cols, stride = psd_padded(k);
    psd_matrix all = {scratch, k, k + 2 * r + 2, stride};
    psd_matrix weights = psd_columns(all, 0, r), h_columns = psd_columns(all, r, r);
    double *scales = psd_column(all, all.cols);
    psd_zero(scratch, stride * all.cols);
    psd_transpose(weights, PSD_SET, scale, f);
    if (k == 1)
        project_one_off(h_columns, scales, *gram.at, weights);
    else
        project_off(h_columns, scales, gram, weights, psd_column(all, 2 * r));
    psd_kernels->update_qf(&u, &p, &weights, &h_columns, scales);
}

bool psd_keep_orthonormal(psd_matrix u, double *scratch) {
    size_t size = u.rows * u.cols;
    double r = (double)u.cols;
    if (fabs(psd_dot(u.at, u.at, size) - r) <= 1e-13 * r)
        return true;
    psd_matrix copy = psd_view(scratch, u.rows, u.cols);
    psd_copy(copy, u);
    return psd_qf(u, copy, scratch + size);
}

size_t psd_eigen_scratch_size(size_t side) {
    return 66 * side; /* room for LAPACK's blocked reduction */
}

bool psd_eigen_in_place(psd_matrix symmetric, double *values, double *scratch) {
    int n = (int)symmetric.rows, room = (int)psd_eigen_scratch_size(symmetric.rows);
    return is_finite(symmetric) && LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'U', n, symmetric.at,
                                                      n, values, scratch, room) == 0;
}

size_t psd_rotation_scratch_size(size_t side) {
    return side * side + side + psd_eigen_scratch_size(side);
}

bool psd_nearest_rotation(psd_matrix q, psd_matrix a, double *scratch) {
    int n = (int)a.rows, room = (int)psd_eigen_scratch_size(a.rows);
    psd_matrix v_transposed = psd_view(scratch, a.rows, a.rows);
    double *values = scratch + a.rows * a.rows;
    if (!is_finite(a) || LAPACKE_dgesvd_work(LAPACK_COL_MAJOR, 'O', 'S', n, n, a.at, n, values,
                                             NULL, n, v_transposed.at, n, values + n, room) != 0)
        return false;
    psd_multiply_nn(q, PSD_SET, 1, a, v_transposed);
    return true;
}

static psdlab_status from_lapack(int info) {
    if (info == LAPACK_WORK_MEMORY_ERROR)
        return psd_fail(PSDLAB_NO_MEMORY, "out of memory");
    return info ? psd_fail(PSDLAB_NUMERICAL, "a factorisation did not converge") : PSDLAB_OK;
}

static psdlab_status check_finite(psd_matrix matrix) {
    return is_finite(matrix) ? PSDLAB_OK : psd_invalid("a matrix to factorise holds NaN or Inf");
}

/* A range that ends among tied eigenvalues can come back short, and then all are found instead.
 * LAPACK destroys the diagonal and one triangle, so the other keeps the matrix for that. */
psdlab_status psd_top_eigen(psd_matrix vectors, double *values, psd_matrix symmetric) {
    PSD_ARENA(arena);
    size_t n = symmetric.rows, count = vectors.cols;
    psd_matrix rising = psd_take_matrix(&arena, n, count);
    double *rising_values = psd_take(&arena, double, n), *diagonal = psd_take(&arena, double, n);
    int *support = psd_take(&arena, int, 2 * n), side = (int)n, found = 0;
    psdlab_status status = psd_arena_status(&arena);
    psd_mirror_upper(symmetric);
    if (status || (status = check_finite(symmetric)))
        return status;
    cblas_dcopy(side, symmetric.at, side + 1, diagonal, 1);
    status = from_lapack(LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'U', side, symmetric.at, side,
                                        0, 0, (int)(n - count + 1), side, 0, &found, rising_values,
                                        rising.at, side, support));
    if (status || found != (int)count) {
        cblas_dcopy(side, diagonal, 1, symmetric.at, side + 1);
        status = from_lapack(
            LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', side, symmetric.at, side, rising_values));
        rising = symmetric;
    }
    for (size_t j = 0; j < count; j++) {
        values[j] = rising_values[rising.cols - 1 - j];
        psd_copy(psd_columns(vectors, j, 1), psd_columns(rising, rising.cols - 1 - j, 1));
    }
    return status;
}

psdlab_status psd_svd(psd_matrix u, double *values, psd_matrix v_transposed, psd_matrix a) {
    psdlab_status status = check_finite(a);
    if (status)
        return status;
    int rows = (int)a.rows, cols = (int)a.cols;
    psd_copy(u, a);
    return from_lapack(LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'O', rows, cols, u.at, rows, values, NULL,
                                      rows, v_transposed.at, cols));
}

psdlab_status psd_orthonormalise(psd_matrix a) {
    PSD_ARENA(arena);
    double *reflectors = psd_take(&arena, double, a.cols);
    double *signs = psd_take(&arena, double, a.cols);
    psdlab_status status = psd_arena_status(&arena);
    int rows = (int)a.rows, cols = (int)a.cols;
    if (status || (status = check_finite(a)) ||
        (status =
             from_lapack(LAPACKE_dgeqrf(LAPACK_COL_MAJOR, rows, cols, a.at, rows, reflectors))))
        return status;
    for (size_t j = 0; j < a.cols; j++)
        signs[j] = psd_column(a, j)[j] < 0 ? -1 : 1;
    status =
        from_lapack(LAPACKE_dorgqr(LAPACK_COL_MAJOR, rows, cols, cols, a.at, rows, reflectors));
    for (size_t j = 0; j < a.cols; j++)
        psd_scale(psd_column(a, j), signs[j], a.rows);
    return status;
}
