#include "base/dense.h"
#include "support/check.h"
#include "support/problems.h"

#include <dlfcn.h>

static const size_t sizes[] = {1, 2, 3, 4, 5, 7, 8, 9, 13, 17, 31, 70};
#define FOR_EACH_SIZE(name)                                                                        \
    for (size_t name##_at = 0, (name) = 1; name##_at < sizeof sizes / sizeof *sizes;               \
         (name) = sizes[++name##_at % (sizeof sizes / sizeof *sizes)])

static psd_matrix random_padded(psd_arena *arena, psdlab_random *random, size_t rows, size_t cols) {
    psd_matrix matrix = psd_take_padded(arena, rows, cols);
    psd_copy(matrix, psd_view(gaussians(arena, random, rows * cols), rows, cols));
    return matrix;
}

static void assert_matrix(psd_matrix matrix, const double *expected) {
    for (size_t j = 0; j < matrix.cols; j++)
        for (size_t i = 0; i < matrix.stride; i++)
            assert_near(psd_column(matrix, j)[i],
                        i < matrix.rows ? expected[j * matrix.rows + i] : 0, 1e-11);
}

static void check_products(psdlab_random *random, size_t rows, size_t depth, size_t cols) {
    PSD_ARENA(arena);
    double *a = gaussians(&arena, random, rows * depth),
           *b = gaussians(&arena, random, depth * cols);
    const double *expected = naive_product(&arena, a, b, rows, depth, cols);
    psd_matrix c = random_padded(&arena, random, rows, cols);
    psd_multiply_tn(c, psd_view(naive_transpose(&arena, a, rows, depth), depth, rows),
                    psd_view(b, depth, cols));
    assert_matrix(c, expected);
    psd_multiply_nn(c, PSD_SET, 3, psd_view(a, rows, depth), psd_view(b, depth, cols));
    psd_multiply_nt(c, PSD_ADD, -2, psd_view(a, rows, depth),
                    psd_view(naive_transpose(&arena, b, depth, cols), cols, depth));
    assert_matrix(c, expected);
}

static void products_match_the_triple_loop(void **state) {
    psdlab_random random = psdlab_random_stream(1, "products", 0);
    FOR_EACH_VARIANT FOR_EACH_SIZE(rows) FOR_EACH_SIZE(depth) FOR_EACH_SIZE(cols) {
        check_products(&random, rows, depth, cols);
    }
    FOR_EACH_VARIANT {
        check_products(&random, 11, 200, 6);
        check_products(&random, 501, 67, 7);
    }
}

static void check_shaped_products(psdlab_random *random, size_t rows, size_t cols) {
    PSD_ARENA(arena);
    psd_matrix a = psd_view(gaussians(&arena, random, rows * cols), rows, cols);
    double *transposed = naive_transpose(&arena, a.at, rows, cols);
    psd_matrix flipped = random_padded(&arena, random, cols, rows);
    psd_transpose(flipped, PSD_SET, 3, a);
    psd_transpose(flipped, PSD_ADD, -2, a);
    assert_matrix(flipped, transposed);

    psd_matrix gram = random_padded(&arena, random, cols, cols);
    psd_gram(gram, a);
    assert_matrix(gram, naive_product(&arena, transposed, a.at, cols, rows, cols));

    psd_matrix upper = psd_take_matrix(&arena, cols, cols),
               c = random_padded(&arena, random, rows, cols);
    for (size_t j = 0; j < cols; j++)
        psdlab_random_gaussians(random, j + 1, psd_column(upper, j));
    psd_multiply_upper(c, a, upper);
    assert_matrix(c, naive_product(&arena, a.at, upper.at, rows, cols, cols));
}

static void transposes_and_triangular_products_match_loops(void **state) {
    psdlab_random random = psdlab_random_stream(1, "shaped", 0);
    FOR_EACH_VARIANT FOR_EACH_SIZE(rows) {
        FOR_EACH_SIZE(cols) {
            check_shaped_products(&random, rows, cols);
        }
        check_shaped_products(&random, rows, 131);
    }
}

static void check_elementwise(psdlab_random *random, size_t n) {
    PSD_ARENA(arena);
    double *x = gaussians(&arena, random, n), *y = gaussians(&arena, random, n);
    double *sum = psd_take(&arena, double, n), *e = psd_take(&arena, double, n);
    double *curve = psd_take(&arena, double, n);
    int8_t *relations = psd_take(&arena, int8_t, n);
    for (size_t i = 0; i < n; i++)
        relations[i] = (int8_t)((int)psdlab_random_below(random, 3) - 1);
    psd_add_scaled(sum, x, 2, y, n);
    psd_kernels->quadratics(curve, x, y, sum, 0.3, n);
    double squares = psd_kernels->residuals(e, x, y, relations, n), dot = 0, distance = 0;
    for (size_t i = 0; i < n; i++) {
        bool holds = relations[i] == PSDLAB_AT_MOST ? x[i] < y[i] : relations[i] && x[i] > y[i];
        assert_near(e[i], holds ? 0 : x[i] - y[i], 0);
        assert_near(sum[i], x[i] + 2 * y[i], 1e-14);
        assert_near(curve[i], x[i] - 0.6 * y[i] + 0.09 * sum[i], 1e-14);
        squares -= e[i] * e[i];
        dot += x[i] * y[i];
        distance += (x[i] - y[i]) * (x[i] - y[i]);
    }
    assert_near(squares, 0, 1e-12);
    assert_near(psd_dot(x, y, n), dot, 1e-12);
    assert_near(psd_kernels->squared_distance(x, y, n), distance, 1e-12);

    assert_near(psd_kernels->add_then_dot(sum, -2, y, y, n), dot, 1e-12);
    psd_kernels->scale(curve, -3, x, n);
    for (size_t i = 0; i < n; i++) {
        assert_near(sum[i], x[i], 1e-14);
        assert_near(curve[i], -3 * x[i], 0);
    }

    assert_true(psd_all_finite(x, n));
    for (size_t i = 0; i < n; i++) {
        x[i] = i % 2 ? NAN : INFINITY;
        assert_false(psd_all_finite(x, n));
        x[i] = NAN;
        assert_true(isnan(psd_kernels->residuals(e, x, y, relations, n)));
        x[i] = 1e300;
    }
    assert_true(psd_all_finite(x, n));
}

static void elementwise_kernels_match_loops(void **state) {
    psdlab_random random = psdlab_random_stream(1, "elementwise", 0);
    FOR_EACH_VARIANT FOR_EACH_SIZE(n) {
        check_elementwise(&random, n);
    }
}

static void the_scan_finds_the_first_small_value(void **state) {
    float values[100];
    FOR_EACH_VARIANT for (size_t place = 0; place <= 100; place++) {
        for (size_t i = 0; i < 100; i++)
            values[i] = i < place ? 2 : 1;
        assert_int_equal(psd_kernels->first_at_most(values, 100, 1), place);
    }
}

static void enough_values_lie_under_the_quick_bound(void **state) {
    psdlab_random random = psdlab_random_stream(1, "bound", 0);
    float values[100];
    FOR_EACH_VARIANT for (size_t count = 1; count < 100;
                          count += 3) for (size_t k = 1; k <= psd_min(count, 18); k++) {
        for (size_t i = 0; i < count; i++)
            values[i] = (float)psdlab_random_below(&random, 40) - 9;
        float bound = psd_kernels->above_least(values, count, k), least = INFINITY;
        size_t under = 0;
        for (size_t i = 0; i < count; i++) {
            under += values[i] <= bound;
            least = fminf(least, values[i]);
        }
        assert_between(under, k, count);
        if (k == 1 && count % 16 == 0)
            assert_near(bound, least, 0);
    }
}

static void check_embedded(psdlab_random *random, size_t rank, size_t count) {
    PSD_ARENA(arena);
    psd_matrix z = random_padded(&arena, random, rank, count);
    psd_matrix v = random_padded(&arena, random, rank, count);
    psd_matrix scaled = psd_take_padded(&arena, rank, count);
    psd_matrix forces = psd_take_padded(&arena, rank, count);
    double *weights = gaussians(&arena, random, count), *out = psd_take(&arena, double, 4 * count);
    double *expected_forces = psd_take(&arena, double, rank *count);
    psdlab_pair *pairs = psd_take(&arena, psdlab_pair, count);
    for (size_t p = 0; p < count; p++) {
        pairs[p].first = psdlab_random_below(random, (uint32_t)count);
        pairs[p].second = psdlab_random_below(random, (uint32_t)count);
        weights[p] *= (double)(p % 3);
    }
    psd_kernels->column_dots(out, &z, &v);
    psd_kernels->pair_distances(out + count, &z, pairs, count);
    psd_kernels->pair_products(out + 2 * count, out + 3 * count, &z, &v, pairs, count);
    psd_kernels->scale_columns(&scaled, &z, weights);
    psd_kernels->pair_forces(&forces, &z, pairs, weights, count);
    for (size_t p = 0; p < count; p++) {
        double expected[4] = {0};
        for (size_t k = 0; k < rank; k++) {
            double dz = psd_column(z, pairs[p].first)[k] - psd_column(z, pairs[p].second)[k];
            double dv = psd_column(v, pairs[p].first)[k] - psd_column(v, pairs[p].second)[k];
            expected[0] += psd_column(z, p)[k] * psd_column(v, p)[k];
            expected[1] += dz * dz;
            expected[2] += dz * dv;
            expected[3] += dv * dv;
            expected_forces[pairs[p].first * rank + k] += weights[p] * dz;
            expected_forces[pairs[p].second * rank + k] -= weights[p] * dz;
            assert_near(psd_column(scaled, p)[k], weights[p] * psd_column(z, p)[k], 0);
        }
        for (size_t i = 0; i < 4; i++)
            assert_near(out[i * count + p], expected[i], 1e-11);
    }
    assert_matrix(forces, expected_forces);
}

static void embedded_kernels_match_loops(void **state) {
    psdlab_random random = psdlab_random_stream(1, "embedded", 0);
    FOR_EACH_VARIANT FOR_EACH_SIZE(rank) {
        FOR_EACH_SIZE(count) {
            check_embedded(&random, rank, count);
        }
        check_embedded(&random, rank, 601);
    }
}

/* `plain` is an unpadded copy of A. The bits of n say which terms are 0. */
static void check_terms(psd_arena *arena, psdlab_random *random, psd_matrix a, double *plain) {
    size_t n = a.rows;
    psd_matrix points = random_padded(arena, random, n, 3);
    const psdlab_pair pairs[PSD_TERMS] = {{0, 1}, {2, 1}, {0, 1}, {0, 2}};
    psd_terms terms = {.z = psd_take_padded(arena, n, PSD_TERMS),
                       .u = psd_take_padded(arena, n, PSD_TERMS)};
    double *z = psd_take_matrix(arena, n, PSD_TERMS).at;
    for (size_t t = 0; t < PSD_TERMS; t++)
        psd_add_scaled(z + t * n, psd_column(points, pairs[t].first), -1,
                       psd_column(points, pairs[t].second), n);
    double *v = naive_product(arena, plain, z, n, n, PSD_TERMS);
    psd_kernels->measure_terms(&terms, &a, &points, pairs);
    for (size_t s = 0; s < PSD_TERMS; s++)
        for (size_t t = 0; t <= s; t++)
            assert_near(terms.forms[s][t], psd_dot(z + s * n, v + t * n, n), 1e-10);
    for (size_t s = 0; s < PSD_TERMS; s++) {
        for (size_t t = 0; t < s; t++) {
            terms.mix[s][t] = psdlab_random_uniform(random);
            psd_add_scaled(v + s * n, v + s * n, terms.mix[s][t], v + t * n, n);
        }
        terms.scales[s] = n >> s & 1 ? 1e-3 * (psdlab_random_uniform(random) - 0.5) : 0;
        psd_add_scaled(plain, plain, terms.scales[s], naive_w(arena, v + s * n, n, 1), n * n);
    }
    psd_kernels->add_terms(&a, &terms);
    assert_matrix(a, plain);
}

static void rank_one_kernels_match_loops(void **state) {
    psdlab_random random = psdlab_random_stream(1, "rank one", 0);
    FOR_EACH_VARIANT for (size_t n = 1; n <= 70; n++) {
        PSD_ARENA(arena);
        psd_matrix a = random_padded(&arena, &random, n, n);
        psd_matrix in = random_padded(&arena, &random, n, 2);
        psd_matrix z = psd_take_padded(&arena, n, 1), image = psd_take_padded(&arena, n, 1);
        double *plain = psd_take_items(&arena, n, n, sizeof(double)), difference[70];
        psd_copy(psd_view(plain, n, n), a);
        psd_add_scaled(difference, in.at, -1, psd_column(in, 1), n);
        double form = psd_kernels->quadratic_form(image.at, z.at, &a, in.at, psd_column(in, 1));
        assert_matrix(z, difference);
        assert_matrix(image, naive_product(&arena, plain, difference, n, n, 1));
        assert_near(form, psd_dot(z.at, image.at, n), 1e-11);

        psd_kernels->add_outer(&a, -0.7, z.at);
        psd_add_scaled(plain, plain, -0.7, naive_w(&arena, difference, n, 1), n * n);
        assert_matrix(a, plain);

        check_terms(&arena, &random, a, plain);
    }
}

static void blas_is_openblas_and_not_gsl(void **state) {
    Dl_info library;
    assert_true(dladdr(dlsym(RTLD_DEFAULT, "cblas_dgemm"), &library));
    assert_contains(library.dli_fname, "openblas");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_match_the_triple_loop),
        cmocka_unit_test(transposes_and_triangular_products_match_loops),
        cmocka_unit_test(elementwise_kernels_match_loops),
        cmocka_unit_test(the_scan_finds_the_first_small_value),
        cmocka_unit_test(enough_values_lie_under_the_quick_bound),
        cmocka_unit_test(embedded_kernels_match_loops),
        cmocka_unit_test(rank_one_kernels_match_loops),
        cmocka_unit_test(blas_is_openblas_and_not_gsl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
