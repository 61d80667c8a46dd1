#include "base/kernels.h"
#include "eval/kd_tree.h"
#include "support/check.h"
#include "support/problems.h"

#include <stdlib.h>

static int compare_neighbours(const void *a, const void *b) {
    const psdlab_neighbour *x = a, *y = b;
    if (x->distance != y->distance)
        return x->distance < y->distance ? -1 : 1;
    return x->index < y->index ? -1 : 1;
}

/* Of many queries, it checks a sample. */
static void assert_as_sorted(const double *points, size_t count, const double *queries,
                             size_t query_count, size_t dim, size_t k) {
    PSD_ARENA(arena);
    psdlab_neighbour *found = psd_take(&arena, psdlab_neighbour, query_count * k);
    psdlab_neighbour *all = psd_take(&arena, psdlab_neighbour, count);
    assert_int_equal(psdlab_nearest(points, count, queries, query_count, dim, k, found), PSDLAB_OK);
    for (size_t q = 0; q<query_count; q += query_count> 2000 ? 29 : 1) {
        const double *query = (queries ? queries : points) + q * dim;
        for (uint32_t p = 0; p < count; p++) {
            double distance = psd_kernels->squared_distance(query, points + p * dim, dim);
            all[p] = (psdlab_neighbour){!queries && p == q ? INFINITY : distance, p};
        }
        qsort(all, count, sizeof *all, compare_neighbours);
        for (size_t i = 0; i < k; i++) {
            assert_int_equal(found[q * k + i].index, all[i].index);
            assert_near(found[q * k + i].distance, all[i].distance, 0);
        }
    }
}

static void neighbours_are_exact_at_any_scale_and_offset(void **state) {
    enum { COUNT = 700, QUERIES = 270 };
    psdlab_random random = psdlab_random_stream(1, "nearest", 0);
    const double cases[][2] = {{1, 0}, {1e-60, 0}, {1e60, 0}, {1e-3, 1e9}};
    for (size_t c = 0; c < 4; c++) {
        PSD_ARENA(arena);
        size_t dim = 1 + 6 * c;
        double *points = gaussians(&arena, &random, (COUNT + QUERIES) * dim);
        for (size_t i = 0; i < (COUNT + QUERIES) * dim; i++)
            points[i] = points[i] * cases[c][0] + cases[c][1];
        assert_as_sorted(points, COUNT, points + COUNT * dim, QUERIES, dim, 5);
    }
}

static void long_vectors_are_exact_across_blocks_of_queries(void **state) {
    enum { COUNT = 21, QUERIES = 1030, DIM = 131 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "long", 0);
    double *points = gaussians(&arena, &random, (COUNT + QUERIES) * DIM);
    assert_as_sorted(points, COUNT, points + COUNT * DIM, QUERIES, DIM, 3);
}

static void any_number_of_threads_finds_the_same(void **state) {
    enum { COUNT = 40, QUERIES = 1301 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "threads", 0);
    double *points = gaussians(&arena, &random, QUERIES * 130);
    const size_t counts[] = {2, 3, SIZE_MAX, 0};
    for (size_t i = 0; i < 4; i++) {
        psdlab_set_threads(counts[i]);
        assert_as_sorted(points, COUNT, points, QUERIES, 130, 3);
        assert_as_sorted(points, 515, NULL, 515, 2, 3);
        assert_as_sorted(points, COUNT, points, 1, 2, 3);
        assert_as_sorted(points, COUNT, points, 0, 2, 3);
    }
}

/* Two clusters so far apart that single precision cannot tell the points of either apart. */
static void near_ties_and_duplicates_are_settled_exactly(void **state) {
    enum { COUNT = 300, DIM = 3 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "ties", 0);
    double *points = gaussians(&arena, &random, COUNT * DIM);
    for (size_t i = 0; i < COUNT * DIM; i++)
        points[i] = round(points[i]) + (i / DIM % 2 ? 1e8 : 0);
    assert_as_sorted(points, COUNT, NULL, COUNT, DIM, 7);
    assert_as_sorted(points, 9, points, 20, DIM, 9);
}

/* Rounding to a grid makes copies and ties. In 12 dimensions the tree is tried and dropped. */
static void many_points_of_few_dimensions_are_exact(void **state) {
    enum { COUNT = 4099, QUERIES = 2051 };
    psdlab_random random = psdlab_random_stream(1, "tree", 0);
    const struct {
        size_t dim, k;
        double grid, scale, offset;
    } cases[] = {{1, 5, 0, 1, 0},      {1, 70, 2, 1, 0},     {2, 5, 9, 0.1, 0},
                 {3, 1, 0, 1e-3, 1e9}, {3, 4, 0, 1e-162, 0}, {5, 3, 0.4, 1e60, 0},
                 {12, 5, 0, 1, 0}};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        PSD_ARENA(arena);
        size_t dim = cases[c].dim;
        double *x = gaussians(&arena, &random, (COUNT + QUERIES) * dim), grid = cases[c].grid;
        for (size_t i = 0; i < (COUNT + QUERIES) * dim; i++)
            x[i] = (grid ? round(grid * x[i]) : x[i]) * cases[c].scale + cases[c].offset;
        psdlab_set_threads(1 + c % 3);
        assert_as_sorted(x, COUNT, x + COUNT * dim, QUERIES, dim, cases[c].k);
        assert_as_sorted(x, COUNT, NULL, COUNT, dim, cases[c].k);
    }
}

static void a_tree_meets_few_points_even_among_copies(void **state) {
    enum { COUNT = 20000 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "met", 0);
    double *points = gaussians(&arena, &random, 2 * COUNT);
    for (size_t i = COUNT; i < 2 * COUNT; i++)
        points[i] = 0;
    psd_kd_tree tree;
    psdlab_neighbour best[5];
    assert_int_equal(psd_take_kd_tree(&tree, &arena, psd_view(points, 2, COUNT)), PSDLAB_OK);
    assert_in_range(psd_search_kd_tree(best, 5, &tree, points, SIZE_MAX), 5, COUNT / 50);
    assert_in_range(psd_search_kd_tree(best, 5, &tree, points + COUNT, SIZE_MAX), 5, COUNT / 50);
    assert_int_equal(best[4].index, COUNT / 2 + 4);
}

static void a_tied_vote_goes_to_the_nearer_class_whatever_its_name(void **state) {
    const double points[] = {3, 1, 2, 4, 5, 50}, query = 0;
    for (uint32_t near = 0; near < 3; near++) {
        uint32_t far = (near + 1) % 3, third = (near + 2) % 3, predicted = 9;
        const uint32_t classes[] = {far, third, near, far, near, far};
        psdlab_knn_classify(points, classes, 6, &query, 1, 1, 5, &predicted);
        assert_int_equal(predicted, near);
        psdlab_knn_classify(points, classes, 6, &query, 1, 1, 6, &predicted);
        assert_int_equal(predicted, far);
    }
}

static void bad_arguments_are_refused(void **state) {
    psdlab_neighbour found[8];
    assert_int_equal(psdlab_nearest((double[]){1, 2}, 2, NULL, 0, 1, 2, found), PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), "k must");
    assert_int_equal(psdlab_nearest((double[]){1, NAN}, 2, NULL, 0, 1, 1, found), PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), "NaN");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_are_exact_at_any_scale_and_offset),
        cmocka_unit_test(long_vectors_are_exact_across_blocks_of_queries),
        cmocka_unit_test(any_number_of_threads_finds_the_same),
        cmocka_unit_test(near_ties_and_duplicates_are_settled_exactly),
        cmocka_unit_test(many_points_of_few_dimensions_are_exact),
        cmocka_unit_test(a_tree_meets_few_points_even_among_copies),
        cmocka_unit_test(a_tied_vote_goes_to_the_nearer_class_whatever_its_name),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
