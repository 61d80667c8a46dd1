#include "base/kernels.h"
#include "psdlab.h"
#include "support/check.h"
#include "support/problems.h"

static double naive_distance(const double *x, size_t step, const double *y, size_t dim) {
    double sum = 0;
    for (size_t k = 0; k < dim; k++)
        sum += pow(x[k * step] - y[k], 2);
    return sum;
}

static void check_nearest_centres(const psd_kernel_set *kernels, size_t dim, size_t clusters) {
    enum { TILES = 3, COUNT = TILES * PSD_TILE };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(dim, "centres", clusters);
    double *tiles = gaussians(&arena, &random, COUNT * dim), distances[COUNT];
    psd_matrix centres = psd_view(gaussians(&arena, &random, dim * clusters), dim, clusters);
    for (size_t k = 0; k < dim; k++) /* a tie */
        psd_column(centres, clusters - 1)[k] = centres.at[k];
    uint32_t nearest[COUNT];
    kernels->nearest_centres(nearest, distances, tiles, TILES, &centres);
    for (size_t i = 0; i < COUNT; i++) {
        const double *point = tiles + i / PSD_TILE * PSD_TILE * dim + i % PSD_TILE;
        double least = INFINITY;
        size_t expected = 0;
        for (size_t c = 0; c < clusters; c++) {
            double distance = naive_distance(point, PSD_TILE, psd_column(centres, c), dim);
            expected = distance < least ? c : expected;
            least = fmin(least, distance);
        }
        assert_int_equal(nearest[i], expected);
        assert_near(distances[i], least, 1e-12);
    }
}

static void the_assignment_kernel_matches_a_loop(void **state) {
    for (size_t v = 0; psd_kernel_variant(v); v++)
        for (size_t dim = 1; dim < 20; dim += 3)
            for (size_t clusters = 1; clusters < 8; clusters++)
                check_nearest_centres(psd_kernel_variant(v), dim, clusters);
}

static double cluster(const double *points, size_t count, size_t dim, size_t clusters,
                      size_t starts, uint32_t *assignments) {
    double inertia = NAN;
    assert_int_equal(psdlab_kmeans(points, count, dim, clusters, starts,
                                   psdlab_random_stream(1, "kmeans", 0), assignments, &inertia),
                     PSDLAB_OK);
    return inertia;
}

static double nmi_of(const uint32_t *first, const uint32_t *second, size_t count) {
    double nmi = NAN;
    assert_int_equal(psdlab_nmi(first, second, count, &nmi), PSDLAB_OK);
    return nmi;
}

static void every_point_ends_nearest_to_its_own_mean(void **state) {
    enum { COUNT = 403, DIM = 5, CLUSTERS = 7 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "noise", 0);
    double *points = gaussians(&arena, &random, COUNT * DIM);
    double means[CLUSTERS][DIM] = {0}, sizes[CLUSTERS] = {0}, expected = 0;
    uint32_t found[COUNT];
    double one_start = cluster(points, COUNT, DIM, CLUSTERS, 1, found);
    double inertia = cluster(points, COUNT, DIM, CLUSTERS, 10, found);
    assert_true(inertia < one_start);
    for (size_t i = 0; i < COUNT; i++)
        sizes[found[i]]++;
    for (size_t i = 0; i < COUNT * DIM; i++)
        means[found[i / DIM]][i % DIM] += points[i] / sizes[found[i / DIM]];
    for (size_t i = 0; i < COUNT; i++) {
        double own = naive_distance(points + i * DIM, 1, means[found[i]], DIM);
        expected += own;
        for (size_t c = 0; c < CLUSTERS; c++)
            assert_below(own, naive_distance(points + i * DIM, 1, means[c], DIM));
    }
    assert_near(inertia, expected, 1e-9);
}

static void groups_on_a_line_are_found_under_a_large_offset(void **state) {
    const uint32_t groups[] = {0, 0, 0, 1, 1, 2, 3, 3};
    double points[] = {0, 1, 2, 50, 52, 200, 1e7, 1e7 + 4};
    for (size_t i = 0; i < 8; i++)
        points[i] += 1e12;
    uint32_t found[8];
    assert_near(cluster(points, 8, 1, 4, 3, found), 2 + 2 + 0 + 8, 1e-6);
    assert_near(nmi_of(found, groups, 8), 1, 1e-14);
}

static void duplicates_stay_together_when_clusters_are_left_over(void **state) {
    enum { COUNT = 33 };
    double points[COUNT];
    uint32_t groups[COUNT], found[COUNT];
    for (uint32_t distinct = 1; distinct <= 5; distinct++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            groups[i] = i % distinct;
            points[i] = 0.1 * groups[i] + 0.7;
        }
        assert_below(cluster(points, COUNT, 1, 5, 2, found), 1e-25);
        assert_near(nmi_of(found, groups, COUNT), 1, 1e-14);
    }
    assert_below(cluster(points, 5, 1, 5, 1, found), 1e-25);
}

static void nmi_matches_its_closed_forms(void **state) {
    const uint32_t halves[] = {0, 0, 1, 1}, renamed[] = {UINT32_MAX, UINT32_MAX, 7, 7};
    const uint32_t across[] = {0, 1, 0, 1}, singles[] = {3, 2, 1, 0}, constant[] = {9, 9, 9, 9};
    const uint32_t lopsided[] = {0, 0, 0, 1};
    assert_near(nmi_of(halves, renamed, 4), 1, 1e-15);
    assert_near(nmi_of(halves, across, 4), 0, 1e-15);
    assert_near(nmi_of(halves, singles, 4), 2.0 / 3, 1e-15);
    assert_near(nmi_of(constant, halves, 4), 0, 1e-15);
    assert_near(nmi_of(constant, constant, 4), 1, 0);
    /* In bits: H₁ = 1, H₂ = 2 − ¾ log 3, and the joint entropy is 1.5. */
    double entropy = 2 - 0.75 * log2(3);
    assert_near(nmi_of(lopsided, halves, 4), 2 * (entropy - 0.5) / (1 + entropy), 1e-15);
}

static void bad_arguments_are_refused(void **state) {
    double points[] = {0, 1, NAN, 1e200, 0, INFINITY}, nmi = 0;
    uint32_t found[3] = {0};
    psdlab_random random = psdlab_random_stream(1, "bad", 0);
    for (size_t first = 1; first < 5; first++)
        assert_int_equal(psdlab_kmeans(points + first, 2, 1, 2, 1, random, found, NULL),
                         PSDLAB_INVALID);
    assert_int_equal(psdlab_kmeans(points, 2, 1, 3, 1, random, found, NULL), PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), "clusters");
    assert_int_equal(psdlab_kmeans(points, 2, 1, 2, 0, random, found, NULL), PSDLAB_INVALID);
    assert_int_equal(psdlab_kmeans(points, 2, 0, 2, 1, random, found, NULL), PSDLAB_INVALID);
    assert_int_equal(psdlab_nmi(found, found, 0, &nmi), PSDLAB_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_assignment_kernel_matches_a_loop),
        cmocka_unit_test(every_point_ends_nearest_to_its_own_mean),
        cmocka_unit_test(groups_on_a_line_are_found_under_a_large_offset),
        cmocka_unit_test(duplicates_stay_together_when_clusters_are_left_over),
        cmocka_unit_test(nmi_matches_its_closed_forms),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
