/* Shapes whose unfolding is known. Each is given as a factor: one vector for each coordinate. */
#include "psdlab.h"
#include "support/check.h"
#include "support/problems.h"

#include <cblas.h>

static double *centred_kernel(psd_arena *arena, const double *shape, size_t count, size_t dim) {
    double *kernel = naive_w(arena, shape, count, dim);
    assert_int_equal(psdlab_centre_kernel(kernel, count), PSDLAB_OK);
    return kernel;
}

static void assert_unfolds_to(const double *expected, size_t rank, const double *shape, size_t dim,
                              size_t count, size_t neighbours) {
    PSD_ARENA(arena);
    double *factor = psd_take_items(&arena, count, rank, sizeof(double));
    psdlab_fit_report report;
    assert_int_equal(psdlab_mvu(naive_w(&arena, shape, count, dim), count,
                                &(psdlab_mvu_options){neighbours, 1e-6, 20000}, rank, factor,
                                &report),
                     PSDLAB_OK);
    assert_int_equal(report.ending, PSDLAB_CONVERGED);
    /* The tolerance is on squared lengths, so a short link is off by up to its square root. */
    assert_all_near(naive_w(&arena, factor, count, rank),
                    centred_kernel(&arena, expected, count, rank), count * count, 1e-3);
}

/* Points on an arc, each `steps[i]` radians after the one before. */
static void check_chain(const double *steps, size_t count, double radius) {
    PSD_ARENA(arena);
    double *arc = psd_take(&arena, double, 2 * count), *line = psd_take(&arena, double, count);
    double angle = 0, along = 0;
    for (size_t i = 0; i < count; i++) {
        angle += steps[i];
        along += 2 * radius * sin(steps[i] / 2);
        arc[i] = radius * cos(angle);
        arc[count + i] = radius * sin(angle);
        line[i] = along;
    }
    assert_unfolds_to(line, 1, arc, 2, count, 1);
}

static void a_bent_chain_becomes_a_line_in_any_units(void **state) {
    enum { COUNT = 25 };
    double steps[COUNT];
    for (size_t i = 0; i < COUNT; i++) /* rising, so that each point's nearest is the one before */
        steps[i] = 0.1 + 0.005 * (double)i;
    check_chain(steps, COUNT, 1);
    check_chain(steps, COUNT, 1e-20);
    check_chain(steps, COUNT, 1e20);
    check_chain(steps, 2, 1);
}

static void components_are_joined_by_their_shortest_links(void **state) {
    const double three_pieces[] = {0, 0.1, 0.11, 0.9, 0.1, 0.11, 0.12, 1.2, 0.1};
    check_chain(three_pieces, 9, 1);
}

static void duplicates_stay_together(void **state) {
    const double steps[] = {0, 0, 0.3, 0.4, 0, 0.5};
    check_chain(steps, 6, 1);
}

static void a_crumpled_ring_becomes_a_regular_polygon(void **state) {
    enum { COUNT = 14 };
    double crown[3][COUNT], polygon[2][COUNT], step = 2 * M_PI / COUNT, height = 0.3;
    double radius = hypot(2 * sin(step / 2), height) / (2 * sin(step / 2));
    for (size_t i = 0; i < COUNT; i++) {
        crown[0][i] = cos(step * (double)i);
        crown[1][i] = sin(step * (double)i);
        crown[2][i] = i % 2 ? height : 0;
        polygon[0][i] = radius * crown[0][i];
        polygon[1][i] = radius * crown[1][i];
    }
    assert_unfolds_to((double *)polygon, 2, (double *)crown, 3, COUNT, 2);
}

static void a_complete_graph_is_rigid_however_many_dimensions_it_needs(void **state) {
    enum { COUNT = 36, DIM = 21 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "rigid", 0);
    const double *shape = gaussians(&arena, &random, COUNT * DIM);
    assert_unfolds_to(shape, DIM, shape, DIM, COUNT, SIZE_MAX);
}

static void coincident_points_give_zeros(void **state) {
    const double kernel[] = {2, 2, 2, 2};
    for (size_t count = 1; count <= 2; count++) {
        double factor[] = {NAN, NAN};
        psdlab_fit_report report;
        assert_int_equal(
            psdlab_mvu(kernel, count, &(psdlab_mvu_options){5, 1e-3, 10}, 1, factor, &report),
            PSDLAB_OK);
        assert_near(factor[count - 1], 0, 0);
    }
}

/* No points have the squared distances 1, 1 and 9. */
static void impossible_distances_exhaust_the_iterations(void **state) {
    const double kernel[] = {0, -0.5, -4.5, -0.5, 0, -0.5, -4.5, -0.5, 0};
    double factor[3];
    psdlab_fit_report report;
    assert_int_equal(psdlab_mvu(kernel, 3, &(psdlab_mvu_options){2, 1e-3, 777}, 1, factor, &report),
                     PSDLAB_OK);
    assert_int_equal(report.ending, PSDLAB_EXHAUSTED);
    assert_int_equal(report.iterations, 777);
    assert_between(fabs(factor[0] - factor[2]), 2, 3);
}

static void bad_arguments_are_refused(void **state) {
    const double good[] = {1, 0, 0, 1}, bad[] = {1, 0, 0, NAN};
    const psdlab_mvu_options options[] = {{1, 0.1, 9}, {0, 0.1, 9}, {1, NAN, 9}, {1, 0.1, 0}};
    double factor[6];
    psdlab_fit_report report;
    assert_int_equal(psdlab_mvu(bad, 2, options, 1, factor, &report), PSDLAB_INVALID);
    assert_int_equal(psdlab_mvu(good, 2, options, 3, factor, &report), PSDLAB_INVALID);
    for (size_t i = 1; i < 4; i++)
        assert_int_equal(psdlab_mvu(good, 2, options + i, 1, factor, &report), PSDLAB_INVALID);
}

int main(void) {
    openblas_set_num_threads(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bent_chain_becomes_a_line_in_any_units),
        cmocka_unit_test(components_are_joined_by_their_shortest_links),
        cmocka_unit_test(duplicates_stay_together),
        cmocka_unit_test(a_crumpled_ring_becomes_a_regular_polygon),
        cmocka_unit_test(a_complete_graph_is_rigid_however_many_dimensions_it_needs),
        cmocka_unit_test(coincident_points_give_zeros),
        cmocka_unit_test(impossible_distances_exhaust_the_iterations),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
