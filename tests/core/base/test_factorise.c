#include "base/factorise.h"
#include "support/check.h"
#include "support/problems.h"

static void assert_orthonormal(const double *q, size_t rows, size_t cols) {
    PSD_ARENA(arena);
    const double *gram =
        naive_product(&arena, naive_transpose(&arena, q, rows, cols), q, cols, rows, cols);
    for (size_t i = 0; i < cols * cols; i++)
        assert_near(gram[i], i % (cols + 1) == 0, 1e-12);
}

static void check_cholesky(psdlab_random *random, size_t n) {
    PSD_ARENA(arena);
    double *a = naive_w(&arena, gaussians(&arena, random, n * 2 * n), n, 2 * n);
    psd_matrix t = psd_take_matrix(&arena, n, n), identity = psd_take_matrix(&arena, n, n);
    psd_matrix inverse = psd_view(copy_of(&arena, a, n * n), n, n);
    for (size_t j = 0; j < n; j++)
        psd_copy(psd_view(psd_column(t, j), j + 1, 1), psd_view(a + j * n, j + 1, 1));
    assert_true(psd_cholesky(t) && psd_inverse_cholesky(inverse, inverse, 0));
    for (size_t j = 0; j < n; j++)
        for (size_t i = j + 1; i < n; i++)
            assert_near(fabs(psd_column(t, j)[i]) + fabs(psd_column(inverse, j)[i]), 0, 0);
    assert_all_near(naive_w(&arena, naive_transpose(&arena, t.at, n, n), n, n), a, n * n, 1e-14);
    psd_set_identity(identity);
    assert_all_near(naive_product(&arena, t.at, inverse.at, n, n, n), identity.at, n * n, 1e-13);
    psd_matrix lowered = psd_take_padded(&arena, n, n);
    psd_copy(lowered, psd_view(a, n, n));
    for (size_t j = 0; j < n; j++)
        psd_column(lowered, j)[j] -= 3;
    assert_true(psd_inverse_cholesky(t, lowered, 3));
    assert_all_near(t.at, inverse.at, n * n, 1e-13);
    const double faults[] = {INFINITY, NAN};
    for (size_t k = 0; k < 4; k++) { /* at each end of the last column */
        double *spoilt = copy_of(&arena, a, n * n);
        spoilt[n * n - (k / 2 ? 1 : n)] = faults[k % 2];
        assert_false(psd_cholesky(psd_view(spoilt, n, n)));
    }
    a[n * n - 1] = 0;
    assert_false(psd_cholesky(psd_view(a, n, n)));
}

static void cholesky_gives_a_root_and_its_inverse(void **state) {
    psdlab_random random = psdlab_random_stream(1, "cholesky", 0);
    FOR_EACH_VARIANT {
        for (size_t n = 1; n <= 51; n++)
            check_cholesky(&random, n);
        for (size_t n = PSD_SMALL_SIDE - 1; n <= PSD_SMALL_SIDE + 1; n++)
            check_cholesky(&random, n);
    }
}

/* Q is qf(Y) exactly when it is orthonormal and T = QᵀY is triangular with a positive diagonal. */
static void qf_has_a_positive_triangular_factor(void **state) {
    enum { ROWS = 11, COLS = 4 };
    psdlab_random random = psdlab_random_stream(1, "qf", 0);
    for (int digits = 0; digits <= 6; digits += 2) {
        PSD_ARENA(arena);
        double *y = gaussians(&arena, &random, ROWS * COLS), q[ROWS * COLS], scratch[COLS * COLS];
        for (size_t i = 0; i < ROWS; i++)
            y[ROWS + i] = y[i] + pow(10, -digits) * y[ROWS + i];
        assert_true(psd_qf(psd_view(q, ROWS, COLS),
                           psd_view(copy_of(&arena, y, ROWS * COLS), ROWS, COLS), scratch));
        assert_orthonormal(q, ROWS, COLS);
        const double *t =
            naive_product(&arena, naive_transpose(&arena, q, ROWS, COLS), y, COLS, ROWS, COLS);
        for (size_t j = 0; j < COLS; j++) {
            assert_between(t[j * COLS + j], 1e-9, INFINITY);
            for (size_t i = j + 1; i < COLS; i++)
                assert_near(t[j * COLS + i], 0, 1e-8);
        }
        assert_int_equal(psd_orthonormalise(psd_view(y, ROWS, COLS)), PSDLAB_OK);
        assert_all_near(q, y, ROWS * COLS, 1e-8);
    }
}

/* Both are compared with Householder's QR, on each side of the size at which LAPACK takes over. */
static void check_turn(psdlab_random *random, size_t rows, size_t cols, size_t k) {
    PSD_ARENA(arena);
    psd_matrix u = psd_take_matrix(&arena, rows, cols), within = psd_take_matrix(&arena, cols, k);
    psd_matrix p = psd_view(gaussians(&arena, random, rows * k), rows, k),
               gram = psd_take_matrix(&arena, k, k);
    psd_matrix f = psd_view(gaussians(&arena, random, cols * k), cols, k),
               q = psd_take_matrix(&arena, rows, cols);
    psdlab_random_frame(random, rows, cols, u.at);
    psd_multiply_tn(within, u, p);
    psd_multiply_nn(p, PSD_ADD, -1, u, within);
    psd_gram(gram, p);
    psd_matrix y = psd_view(copy_of(&arena, u.at, rows * cols), rows, cols);
    psd_multiply_nt(y, PSD_ADD, -0.1, p, f);
    psd_matrix expected = psd_view(copy_of(&arena, y.at, rows * cols), rows, cols);
    assert_int_equal(psd_orthonormalise(expected), PSDLAB_OK);

    assert_true(psd_qf(q, y, psd_take_matrix(&arena, cols, cols).at));
    assert_all_near(q.at, expected.at, rows * cols, 1e-11);
    psd_update_qf(u, 0.1, p, gram, f,
                  psd_take(&arena, double, psd_update_qf_scratch_size(cols, k)));
    assert_all_near(u.at, expected.at, rows * cols, 1e-11);
}

static void a_low_rank_update_gives_the_qf(void **state) {
    psdlab_random random = psdlab_random_stream(1, "turn", 0);
    FOR_EACH_VARIANT for (size_t cols = 1; cols < 130;
                          cols = 3 * cols + 1) for (size_t spare = 1; spare < 20; spare += 3)
        check_turn(&random, cols + spare, cols, 1 + (spare * 5 + 28) % PSD_MOST_UPDATE_RANK);
    check_turn(&random, 70, 50, PSD_MOST_UPDATE_RANK);
}

static void exp_matches_the_spectral_formula(void **state) {
    enum { N = 7 };
    psdlab_random random = psdlab_random_stream(1, "exp", 0);
    for (int power = -40; power <= 4; power++) {
        PSD_ARENA(arena);
        double q[N * N], scaled[N * N], raised[N * N], out[N * N], scratch[4 * N * N];
        double scale = ldexp(power % 2 ? 1 : -1, power), *values = gaussians(&arena, &random, N);
        psdlab_random_frame(&random, N, N, q);
        for (size_t i = 0; i < N * N; i++) {
            scaled[i] = q[i] * values[i / N];
            raised[i] = q[i] * exp(scale * values[i / N]);
        }
        const double *q_transposed = naive_transpose(&arena, q, N, N);
        psd_matrix a = psd_view(naive_product(&arena, scaled, q_transposed, N, N, N), N, N);
        assert_true(psd_exp_symmetric(psd_view(out, N, N), scale, a, scratch));
        assert_all_near(out, naive_product(&arena, raised, q_transposed, N, N, N), N * N, 1e-13);

        for (size_t i = 0; i < N * N; i++)
            raised[i] = q[i] * expm1(scale * values[i / N]) / (scale * values[i / N]);
        assert_true(psd_exp_ratio(psd_view(out, N, N), scale, a, scratch));
        assert_all_near(out, naive_product(&arena, raised, q_transposed, N, N, N), N * N, 1e-13);
    }
}

static void nothing_hangs_or_succeeds_on_bad_values(void **state) {
    const double bad[] = {INFINITY, NAN};
    for (size_t i = 0; i < 2; i++) {
        double a[9] = {2, 0, 0, 0, bad[i], 0, 0, 0, 1}, u[9], v[9], values[3], scratch[36];
        psd_matrix matrix = psd_view(a, 3, 3), out = psd_view(u, 3, 3);
        assert_int_equal(psd_svd(out, values, psd_view(v, 3, 3), matrix), PSDLAB_INVALID);
        assert_int_equal(psd_top_eigen(out, values, matrix), PSDLAB_INVALID);
        assert_int_equal(psd_orthonormalise(matrix), PSDLAB_INVALID);
        assert_false(psd_cholesky(matrix));
        assert_false(psd_qf(out, matrix, scratch));
        assert_false(psd_exp_symmetric(out, 1, matrix, scratch));
    }
}

/* Points ±s q along orthonormal q, about any centre, have the q as principal directions. */
static void pca_finds_known_directions_when_tall_and_wide(void **state) {
    enum { AXES = 4 };
    psdlab_random random = psdlab_random_stream(1, "pca", 0);
    for (size_t dim = 5; dim <= 50; dim += 45) {
        PSD_ARENA(arena);
        double *axes = psd_take(&arena, double, dim *AXES),
               *centre = gaussians(&arena, &random, dim);
        double *points = psd_take(&arena, double, 2 * AXES * dim);
        double *found = psd_take(&arena, double, dim *dim);
        psdlab_random_frame(&random, dim, AXES, axes);
        for (size_t p = 0; p < 2 * AXES; p++)
            for (size_t j = 0; j < dim; j++)
                points[p * dim + j] = 100 * centre[j] + (p < AXES ? 1 : -1) *
                                                            (double)(AXES - p % AXES) *
                                                            axes[p % AXES * dim + j];
        assert_int_equal(psdlab_pca(points, 2 * AXES, dim, dim, found), PSDLAB_OK);
        assert_orthonormal(found, dim, dim);
        for (size_t k = 0; k < AXES; k++)
            assert_near(fabs(psd_dot(found + k * dim, axes + k * dim, dim)), 1, 1e-10);
    }
}

/* One-hot rows: the scatter has the eigenvalue 1, d − 1 times over, for all that is ⟂ (1, …, 1). */
static void pca_finds_a_direction_among_tied_ones(void **state) {
    for (size_t dim = 2; dim <= 40; dim++) {
        PSD_ARENA(arena);
        psd_matrix points = psd_take_matrix(&arena, dim, 2 * dim);
        psd_set_identity(psd_columns(points, 0, dim));
        psd_set_identity(psd_columns(points, dim, dim));
        double direction[40], sum = 0;
        assert_int_equal(psdlab_pca(points.at, 2 * dim, dim, 1, direction), PSDLAB_OK);
        for (size_t i = 0; i < dim; i++)
            sum += direction[i];
        assert_orthonormal(direction, dim, 1);
        assert_near(sum, 0, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pca_finds_a_direction_among_tied_ones),
        cmocka_unit_test(cholesky_gives_a_root_and_its_inverse),
        cmocka_unit_test(qf_has_a_positive_triangular_factor),
        cmocka_unit_test(a_low_rank_update_gives_the_qf),
        cmocka_unit_test(exp_matches_the_spectral_formula),
        cmocka_unit_test(nothing_hangs_or_succeeds_on_bad_values),
        cmocka_unit_test(pca_finds_known_directions_when_tall_and_wide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
