/* The partial eigensolver, on matrices that are built from their spectrum. */
#include "base/eigen.h"
#include "support/check.h"
#include "support/problems.h"

#include <cblas.h>

enum { SIDE = 701 }; /* large enough for Lanczos at two widths of block */

/* A = (I − 2 u uᵀ) diag(spectrum) (I − 2 u uᵀ). */
typedef struct {
    double spectrum[SIDE], u[SIDE];
    size_t *products;
} reflected;

static void reflect(double *x, const double *u) {
    psd_add_scaled(x, x, -2 * psd_dot(u, x, SIDE), u, SIDE);
}

static void apply_reflected(const void *context, psd_matrix out, psd_matrix x) {
    const reflected *a = context;
    psd_copy(out, x);
    for (size_t j = 0; j < x.cols; j++) {
        reflect(psd_column(out, j), a->u);
        for (size_t i = 0; i < SIDE; i++)
            psd_column(out, j)[i] *= a->spectrum[i];
        reflect(psd_column(out, j), a->u);
    }
    *a->products += x.cols;
}

/* The spectrum falls, and its norm is about `scale`. Returns the number of products used. */
static size_t check_spectrum(double (*value)(double index), double scale, size_t count) {
    PSD_ARENA(arena);
    size_t products = 0;
    reflected a = {.products = &products};
    psdlab_random random = psdlab_random_stream(1, "reflection", 0);
    assert_int_equal(psdlab_random_frame(&random, SIDE, 1, a.u), PSDLAB_OK);
    for (size_t i = 0; i < SIDE; i++)
        a.spectrum[i] = scale * value((double)i);
    psd_matrix v = psd_take_matrix(&arena, SIDE, count), av = psd_take_matrix(&arena, SIDE, count);
    double *values = psd_take(&arena, double, count);
    assert_int_equal(psd_partial_eigen(v, values, (psd_operator){apply_reflected, &a}, 1e-11),
                     PSDLAB_OK);
    size_t used = products;
    apply_reflected(&a, av, v);
    for (size_t j = 0; j < count; j++) {
        assert_near(values[j] / scale, value((double)j), 1e-10);
        for (size_t i = 0; i < SIDE; i++)
            assert_near((psd_column(av, j)[i] - values[j] * psd_column(v, j)[i]) / scale, 0, 1e-10);
        for (size_t k = 0; k <= j; k++)
            assert_near(psd_dot(psd_column(v, j), psd_column(v, k), SIDE), j == k, 1e-12);
    }
    return used;
}

static double decaying(double i) {
    return 1 / (1 + i);
}

static double mostly_negative(double i) {
    return i < 3 ? 0.3 - 0.1 * i : -sqrt(i / SIDE);
}

static double repeated(double i) {
    return i < 13 ? 1 : 13 / (1 + i);
}

static double nearly_repeated(double i) {
    return repeated(i) - 3e-11 * i;
}

static double rank_three(double i) {
    return i < 3 ? 1 / (1 + i) : 0;
}

static double two_values(double i) {
    return i < 12 ? 1 : 0.5;
}

static double zero(double i) {
    return 0;
}

static double crowded_at_the_top(double i) {
    return 1 - pow(i / SIDE, 3);
}

static void a_decaying_spectrum_takes_few_products_at_any_scale(void **state) {
    assert_below(check_spectrum(decaying, 1, 1), SIDE / 3.0);
    assert_below(check_spectrum(decaying, 1e-200, 10), SIDE / 3.0);
    assert_below(check_spectrum(decaying, 1e100, 40), SIDE / 2.0);
}

static void the_top_is_the_most_positive_and_not_the_largest(void **state) {
    check_spectrum(mostly_negative, 1, 5);
}

static void every_copy_of_an_eigenvalue_is_found(void **state) {
    check_spectrum(repeated, 1, 4);
    check_spectrum(repeated, 1, 16);
    check_spectrum(nearly_repeated, 1, 16);
    check_spectrum(two_values, 1, 14);
}

static void an_exhausted_range_is_no_obstacle(void **state) {
    assert_below(check_spectrum(rank_three, 1, 20), SIDE / 3.0);
    assert_below(check_spectrum(zero, 1, 5), SIDE / 3.0);
}

static void the_direct_method_takes_over_where_lanczos_is_slow(void **state) {
    assert_below(check_spectrum(crowded_at_the_top, 1, 2), 5 * SIDE);
    assert_int_equal(check_spectrum(decaying, 1, 90), SIDE);
}

static void a_bad_entry_is_refused(void **state) {
    PSD_ARENA(arena);
    psd_matrix a = psd_take_matrix(&arena, SIDE, SIDE), v = psd_take_matrix(&arena, SIDE, 1);
    double value = 0;
    psd_set_identity(a);
    a.at[0] = INFINITY;
    assert_int_equal(psd_partial_eigen_dense(v, &value, a), PSDLAB_INVALID);
}

/* ± sᵢ eᵢ are points whose principal directions are the axes, in the order of s. */
static void pca_of_many_coordinates_finds_the_axes(void **state) {
    enum { DIM = 330, RANK = 6 };
    PSD_ARENA(arena);
    psd_matrix points = psd_take_matrix(&arena, DIM, 2 * DIM);
    psd_matrix axes = psd_take_matrix(&arena, DIM, DIM), found = psd_take_matrix(&arena, DIM, RANK);
    psdlab_random random = psdlab_random_stream(1, "axes", 0);
    assert_int_equal(psdlab_random_frame(&random, DIM, DIM, axes.at), PSDLAB_OK);
    psd_fix_signs(axes);
    for (size_t j = 0; j < points.cols; j++) {
        size_t axis = j / 2;
        psd_add_scaled(psd_column(points, j), psd_column(points, j),
                       (j % 2 ? 1 : -1) * decaying((double)axis), psd_column(axes, axis), DIM);
    }
    assert_int_equal(psdlab_pca(points.at, points.cols, DIM, RANK, found.at), PSDLAB_OK);
    assert_all_near(found.at, axes.at, DIM * RANK, 1e-11);
}

int main(void) {
    openblas_set_num_threads(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decaying_spectrum_takes_few_products_at_any_scale),
        cmocka_unit_test(the_top_is_the_most_positive_and_not_the_largest),
        cmocka_unit_test(every_copy_of_an_eigenvalue_is_found),
        cmocka_unit_test(an_exhausted_range_is_no_obstacle),
        cmocka_unit_test(the_direct_method_takes_over_where_lanczos_is_slow),
        cmocka_unit_test(a_bad_entry_is_refused),
        cmocka_unit_test(pca_of_many_coordinates_finds_the_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
