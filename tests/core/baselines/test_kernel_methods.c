/* Kernels, kernel PCA and KSR, against their definitions written out densely. */
#include "base/factorise.h"
#include "psdlab.h"
#include "support/check.h"
#include "support/problems.h"

#include <cblas.h>

static void the_gaussian_kernel_is_accurate_far_from_the_origin(void **state) {
    enum { COUNT = 37, DIM = 3 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "gaussian", 0);
    double *points = gaussians(&arena, &random, COUNT * DIM), kernel[COUNT * COUNT];
    for (size_t i = 0; i < COUNT * DIM; i++) /* two groups, so that centring is not enough */
        points[i] += i < 20 * DIM ? 1e9 : 2e9;
    for (size_t count = 20; count <= COUNT; count += COUNT - 20) {
        assert_int_equal(psdlab_gaussian_kernel(points, count, DIM, 0.3, kernel), PSDLAB_OK);
        for (size_t at = 0; at < count * count; at++) {
            double distance = 0, *x = points + at / count * DIM, *y = points + at % count * DIM;
            for (size_t k = 0; k < DIM; k++)
                distance += (x[k] - y[k]) * (x[k] - y[k]);
            assert_near(kernel[at], exp(-0.3 * distance), 1e-13);
        }
    }
}

static void centring_a_linear_kernel_centres_the_points(void **state) {
    enum { COUNT = 19, DIM = 4 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "centre", 0);
    double *points = gaussians(&arena, &random, COUNT * DIM), mean[DIM];
    double *kernel = naive_w(&arena, naive_transpose(&arena, points, DIM, COUNT), COUNT, DIM);
    assert_int_equal(psdlab_centre_kernel(kernel, COUNT), PSDLAB_OK);
    psd_centre(psd_view(points, DIM, COUNT), mean);
    assert_all_near(kernel,
                    naive_w(&arena, naive_transpose(&arena, points, DIM, COUNT), COUNT, DIM),
                    COUNT * COUNT, 1e-14);
}

static void check_kernel_pca(size_t count, size_t rank) {
    enum { TERMS = 5 };
    const double spectrum[TERMS] = {9, 4, 1, -2, -30};
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "kpca", count);
    psd_matrix v = psd_take_matrix(&arena, count, TERMS), g = psd_take_matrix(&arena, count, rank);
    psd_matrix kernel = psd_take_matrix(&arena, count, count);
    assert_int_equal(psdlab_random_frame(&random, count, TERMS, v.at), PSDLAB_OK);
    for (size_t j = 0; j < TERMS; j++)
        psd_multiply_nt(kernel, PSD_ADD, spectrum[j], psd_columns(v, j, 1), psd_columns(v, j, 1));
    assert_int_equal(psdlab_kernel_pca(kernel.at, count, rank, g.at), PSDLAB_OK);
    for (size_t j = 0; j < rank; j++) {
        const double *vector = psd_column(v, j);
        double size =
            copysign(sqrt(fmax(spectrum[j], 0)), vector[cblas_idamax((int)count, vector, 1)]);
        for (size_t i = 0; i < count; i++)
            assert_near(psd_column(g, j)[i], size * vector[i], size != 0 ? 1e-12 : 1e-6);
    }
}

static void kernel_pca_returns_the_positive_part_of_a_known_spectrum(void **state) {
    check_kernel_pca(5, 5);
    check_kernel_pca(30, 1);
    check_kernel_pca(333, 4);
}

/* ---- KSR ---- */

enum { CLASSES = 4 };

/* Point i is of class i mod CLASSES, and the classes lie `gap` apart. */
static double *class_kernel(psd_arena *arena, size_t count, double gap) {
    psdlab_random random = psdlab_random_stream(1, "classes", count);
    double *points = gaussians(arena, &random, count * CLASSES);
    double *kernel = psd_take_matrix(arena, count, count).at;
    for (size_t i = 0; i < count; i++)
        points[i * CLASSES + i % CLASSES] += gap;
    assert_int_equal(psdlab_gaussian_kernel(points, count, CLASSES, 0.2, kernel), PSDLAB_OK);
    return kernel;
}

static psdlab_observations class_pairs(psd_arena *arena, size_t points, size_t count) {
    psdlab_random random = psdlab_random_stream(1, "pairs", count);
    psdlab_pair *pairs = psd_take(arena, psdlab_pair, count);
    int8_t *relations = psd_take(arena, int8_t, count);
    for (size_t p = 0; p < count; p++) {
        pairs[p].first = psdlab_random_below(&random, points);
        pairs[p].second = psdlab_random_below(&random, points);
        bool same = pairs[p].first % CLASSES == pairs[p].second % CLASSES;
        relations[p] = same ? PSDLAB_AT_MOST : PSDLAB_AT_LEAST;
    }
    return (psdlab_observations){PSDLAB_INDEX_PAIRS, points, count, .pairs = pairs,
                                 .relations = relations};
}

/* Under a Gaussian kernel, the nearer of two points has the larger entry. */
static double *naive_graph(psd_arena *arena, const double *kernel, const psdlab_observations *data,
                           size_t neighbours) {
    size_t n = data->dim;
    double *graph = psd_take_matrix(arena, n, n).at;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            size_t nearer = 0;
            for (size_t k = 0; k < n && nearer <= neighbours; k++)
                nearer += kernel[i * n + k] > kernel[i * n + j];
            if (i != j && nearer <= neighbours)
                graph[i * n + j] = graph[j * n + i] = 1;
        }
    for (size_t p = 0; p < data->count; p++) {
        size_t i = data->pairs[p].first, j = data->pairs[p].second;
        graph[i * n + j] = graph[j * n + i] = i != j && data->relations[p] == PSDLAB_AT_MOST;
    }
    return graph;
}

/* Y, after its trivial first column. */
static double *naive_responses(psd_arena *arena, double *graph, size_t n, size_t rank) {
    double *degrees = psd_take(arena, double, n), *values = psd_take(arena, double, n);
    psd_matrix y = psd_take_matrix(arena, n, rank + 1);
    for (size_t at = 0; at < n * n; at++)
        degrees[at / n] += graph[at];
    for (size_t at = 0; at < n * n; at++)
        graph[at] /= sqrt(degrees[at / n] * degrees[at % n]);
    assert_int_equal(psd_top_eigen(y, values, psd_view(graph, n, n)), PSDLAB_OK);
    assert_below(values[1], 1 - 1e-6); /* connected, so the first is the trivial one */
    for (size_t at = 0; at < n * y.cols; at++)
        y.at[at] /= sqrt(degrees[at % n]);
    return y.at + n;
}

static void check_ksr(int n, size_t pair_count, size_t rank) {
    PSD_ARENA(arena);
    psdlab_ksr_options options = {5, 0.05};
    psdlab_observations pairs = class_pairs(&arena, n, pair_count);
    double *kernel = class_kernel(&arena, n, 1), *factor = psd_take_matrix(&arena, n, rank).at;
    assert_int_equal(psdlab_ksr(kernel, &pairs, &options, rank, factor), PSDLAB_OK);

    double *a = naive_responses(&arena, naive_graph(&arena, kernel, &pairs, 5), n, rank);
    psd_matrix t = psd_view(copy_of(&arena, kernel, n * n), n, n);
    for (int i = 0; i < n; i++)
        psd_column(t, i)[i] += options.ridge;
    assert_true(psd_cholesky(t));
    /* With K + δI = TᵀT, the scaled a is T⁻¹ times the unit vector along T⁻ᵀy. */
    for (double *column = a; column < a + n * rank; column += n) {
        cblas_dtrsv(CblasColMajor, CblasUpper, CblasTrans, CblasNonUnit, n, t.at, n, column, 1);
        psd_scale(column, 1 / cblas_dnrm2(n, column, 1), n);
        cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, n, t.at, n, column, 1);
    }
    double *expected = naive_product(&arena, kernel, a, n, n, rank);
    assert_all_near(naive_w(&arena, factor, n, rank), naive_w(&arena, expected, n, rank), n * n,
                    1e-6);
}

static void ksr_matches_the_dense_definition(void **state) {
    check_ksr(41, 0, 1);
    check_ksr(41, 60, 11);
    check_ksr(331, 900, 6);
}

/* Each class is a component, so the eigenvalue 1 is repeated and its responses are constant on the
 * classes. With a small ridge, the factor is those responses. */
static void ksr_collapses_classes_that_are_components(void **state) {
    enum { COUNT = 320, RANK = CLASSES - 1 };
    PSD_ARENA(arena);
    psdlab_observations none = {.form = PSDLAB_INDEX_PAIRS, .dim = COUNT};
    double g[RANK][COUNT];
    assert_int_equal(psdlab_ksr(class_kernel(&arena, COUNT, 30), &none,
                                &(psdlab_ksr_options){8, 1e-9}, RANK, *g),
                     PSDLAB_OK);
    for (size_t i = 0; i < COUNT; i++)
        for (size_t first = 0; first < CLASSES; first++) {
            double distance = 0;
            for (size_t j = 0; j < RANK; j++)
                distance += pow(g[j][i] - g[j][first], 2);
            assert_true(i % CLASSES == first ? distance < 1e-9 : distance > 0.05);
        }
}

static void ksr_gives_zeros_where_the_graph_has_no_response(void **state) {
    const double identity[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const psdlab_pair pairs[] = {{0, 2}, {2, 1}, {0, 1}};
    const int8_t parted[] = {PSDLAB_AT_LEAST, PSDLAB_AT_LEAST, PSDLAB_AT_LEAST};
    for (size_t count = 2; count <= 3; count++) {
        psdlab_observations data = {PSDLAB_INDEX_PAIRS, 3, count, .pairs = pairs,
                                    .relations = parted};
        double g[9];
        assert_int_equal(psdlab_ksr(identity, &data, &(psdlab_ksr_options){9, 1}, 3, g), PSDLAB_OK);
        /* One link is left, and then none. Its a is (1, −1, 0)/2. */
        for (size_t i = 0; i < 9; i++)
            assert_near(fabs(g[i]), count == 2 && i < 2 ? 0.5 : 0, 1e-12);
    }
}

static void bad_arguments_are_refused(void **state) {
    double bad[][4] = {{1, 0, 0, NAN}, {INFINITY, 0, 0, 1}, {1, 0.5, 0.4, 1}}, out[6];
    const double good[] = {1, 0, 0, 1}, indefinite[] = {1, 2, 2, 1};
    psdlab_observations data = {.form = PSDLAB_INDEX_PAIRS, .dim = 2};
    psdlab_ksr_options options = {1, 0.01};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(psdlab_centre_kernel(bad[i], 2), PSDLAB_INVALID);
        assert_int_equal(psdlab_kernel_pca(bad[i], 2, 1, out), PSDLAB_INVALID);
        assert_int_equal(psdlab_ksr(bad[i], &data, &options, 1, out), PSDLAB_INVALID);
        assert_int_equal(psdlab_gaussian_kernel(bad[i], 2, 2, i < 2 ? 1 : -1, out), PSDLAB_INVALID);
    }
    assert_int_equal(psdlab_kernel_pca(good, 2, 3, out), PSDLAB_INVALID);
    assert_int_equal(psdlab_ksr(good, &data, &options, 3, out), PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), "rank");
    assert_int_equal(psdlab_ksr(indefinite, &data, &options, 1, out), PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), "positive definite");
    assert_int_equal(psdlab_ksr(good, &data, &(psdlab_ksr_options){0, 1}, 1, out), PSDLAB_INVALID);
    assert_int_equal(psdlab_ksr(good, &data, &(psdlab_ksr_options){1, 0}, 1, out), PSDLAB_INVALID);
    psdlab_observations outside = {PSDLAB_INDEX_PAIRS, 2, 1, .pairs = &(psdlab_pair){0, 2},
                                   .relations = &(int8_t){PSDLAB_AT_MOST}};
    assert_int_equal(psdlab_ksr(good, &outside, &options, 1, out), PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), "pairs");
}

int main(void) {
    openblas_set_num_threads(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gaussian_kernel_is_accurate_far_from_the_origin),
        cmocka_unit_test(centring_a_linear_kernel_centres_the_points),
        cmocka_unit_test(kernel_pca_returns_the_positive_part_of_a_known_spectrum),
        cmocka_unit_test(ksr_matches_the_dense_definition),
        cmocka_unit_test(ksr_collapses_classes_that_are_components),
        cmocka_unit_test(ksr_gives_zeros_where_the_graph_has_no_response),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
