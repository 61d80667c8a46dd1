#include "base/factorise.h"

#include <lapacke.h>
#include <math.h>

static bool is_finite(psd_matrix matrix) {
    return psd_all_finite(matrix.at, matrix.rows * matrix.cols);
}

bool psd_cholesky(psd_matrix square) {
    int n = (int)square.rows;
    if (!is_finite(square) || LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, square.at, n) != 0)
        return false;
    for (size_t j = 0; j < square.cols; j++)
        psd_zero(psd_column(square, j) + j + 1, square.rows - j - 1);
    return true;
}

/* Q = Y T⁻¹ with TᵀT = YᵀY. Returns ‖Y‖²‖T⁻¹‖²/r², a measure of cond(Y)², or NaN. */
static double divide_by_cholesky(psd_matrix q, psd_matrix y, double *scratch) {
    size_t r = y.cols;
    psd_matrix t = psd_view(scratch, r, r);
    psd_multiply_tn(t, y, y);
    if (!psd_cholesky(t))
        return NAN;
    double size = psd_dot(t.at, t.at, r * r);
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', (int)r, t.at, (int)r);
    psd_multiply_nn(q, PSD_SET, 1, y, t);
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

/* out = Σ Xᵏ/k! to at least `degree`, by Horner's rule in X³ (Paterson and Stockmeyer). */
static void taylor_exp(psd_matrix out, psd_matrix x, size_t degree, double *scratch) {
    size_t n = x.rows, size = n * n;
    psd_matrix square = psd_view(scratch, n, n), cube = psd_view(scratch + size, n, n);
    psd_matrix higher = psd_view(scratch + 2 * size, n, n);
    psd_multiply_nn(square, PSD_SET, 1, x, x);
    if (degree >= 3)
        psd_multiply_nn(cube, PSD_SET, 1, square, x);
    /* Each round gives Σ_{j ≥ k} X^(j−k) k!/j! = I + X/(k+1) + X²/((k+1)(k+2)) + X³ (...). */
    for (size_t round = degree / 3 + 1; round-- > 0;) {
        double k = 3 * (double)round;
        double first = 1 / (k + 1), second = first / (k + 2), third = second / (k + 3);
        if (round == degree / 3) {
            psd_zero(out.at, size);
        } else {
            psd_copy(higher, out);
            psd_multiply_nn(out, PSD_SET, third, cube, higher);
        }
        psd_add_scaled(out.at, out.at, second, square.at, size);
        psd_add_scaled(out.at, out.at, first, x.at, size);
        for (size_t i = 0; i < n; i++)
            psd_column(out, i)[i] += 1;
    }
}

/* By scaling and squaring, which for the small norms of a step takes a few products, where an
 * eigendecomposition costs as much as fifty. */
bool psd_exp_symmetric(psd_matrix out, double scale, psd_matrix symmetric, double *scratch) {
    size_t n = symmetric.rows, size = n * n;
    double norm = fabs(scale) * sqrt(psd_dot(symmetric.at, symmetric.at, size));
    if (!(norm < 1e6))
        return false;
    int squarings = 0;
    while (norm > 0.5) {
        norm /= 2;
        scale /= 2;
        squarings++;
    }
    size_t degree = 1;
    double next_term = norm * norm / 2;
    while (next_term > 0x1p-53) {
        degree++;
        next_term *= norm / (double)(degree + 1);
    }

    psd_matrix x = psd_view(scratch, n, n);
    psd_zero(x.at, size);
    psd_add_scaled(x.at, x.at, scale, symmetric.at, size);
    taylor_exp(out, x, degree, scratch + size);
    for (; squarings > 0; squarings--) {
        psd_copy(x, out);
        psd_multiply_nn(out, PSD_SET, 1, x, x);
    }
    return is_finite(out);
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

psdlab_status psd_top_eigen(psd_matrix vectors, double *values, psd_matrix symmetric) {
    PSD_ARENA(arena);
    size_t n = symmetric.rows, count = vectors.cols;
    psd_matrix rising = psd_take_matrix(&arena, n, count);
    double *rising_values = psd_take(&arena, double, n);
    int *support = psd_take(&arena, int, 2 * n), found = 0;
    psdlab_status status = psd_arena_status(&arena);
    if (status || (status = check_finite(symmetric)))
        return status;
    status = from_lapack(LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'U', (int)n, symmetric.at,
                                        (int)n, 0, 0, (int)(n - count + 1), (int)n, 0, &found,
                                        rising_values, rising.at, (int)n, support));
    for (size_t j = 0; j < count; j++) {
        values[j] = rising_values[count - 1 - j];
        psd_copy(psd_columns(vectors, j, 1), psd_columns(rising, count - 1 - j, 1));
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
