/* The solvers' shortcuts give what the plain computation does. */
#include "psd/active_set.h"
#include "psd/pair_list.h"
#include "psd/polar_minibatch.h"
#include "psd/polar_shared.h"
#include "psd/polar_tall.h"
#include "support/check.h"
#include "support/problems.h"

#include <math.h>

enum { DIM = 21 };

/* Each fused step starts where the last ended, and is compared with a gradient and a retraction. */
static void check_fused(psdlab_random *random, size_t rank, uint32_t count, double lambda,
                        bool inequalities) {
    PSD_ARENA(arena);
    psdlab_observations data =
        random_observations(&arena, random, PSDLAB_VECTORS, DIM, count, rank,
                            gaussians(&arena, random, DIM * rank), inequalities);
    psd_set set = psd_view_set(&data);
    psd_space space;
    psd_take_space(&space, &arena,
                   &(psdlab_fit_options){.geometry = PSDLAB_POLAR, .lambda = lambda}, DIM, rank);
    double *point = psd_take(&arena, double, space.point_size),
           *spare = psd_take(&arena, double, space.point_size);
    double *expected = psd_take(&arena, double, space.point_size),
           *tangent = psd_take(&arena, double, space.tangent_size);
    uint32_t *order = psd_take(&arena, uint32_t, count);
    psdlab_random_order(random, count, order);
    psd_minibatch batch = psd_take_minibatch(&arena, &set, rank, count);
    psd_fused_step *fused = psd_take_polar_minibatch(&arena, &space, &batch,
                                                     psd_take(&arena, double, space.tangent_size));
    psd_make_point(point, &space, gaussians(&arena, random, DIM * rank));
    for (int power = -8; power <= 2; power += 2) {
        double cost = NAN, product[DIM * DIM];
        psdlab_cost(&data, rank, point, &cost, product);
        if (cost == 0)
            break;
        psd_scale(product, 0.5, DIM * rank);
        double slope = psd_polar.gradient(tangent, &space, point, psd_factor(&space, product));
        double step = ldexp(1, power) / sqrt(slope);
        assert_true(psd_polar.retract(expected, &space, point, step, tangent));

        psd_minibatch_fill(&batch, 0, &set, order, count);
        assert_near(fused->cost(fused, &batch, point) / cost, 1, 1e-9);
        assert_near(fused->gradient(fused, &batch, point) / slope, 1, 1e-9);
        assert_true(fused->retract(fused, &point, &spare, step));
        fused->update_factor(point, &space);
        assert_all_near(point, expected, space.point_size, 1e-8);
    }
}

static void fused_steps_are_the_polar_steps(void **state) {
    psdlab_random random = psdlab_random_stream(1, "walk", 0);
    FOR_EACH_VARIANT for (size_t rank = 1; rank <= DIM;
                          rank += 5) for (uint32_t count = 1; count < 50; count = 2 * count + 1) {
        check_fused(&random, rank, count, 0, true);
        check_fused(&random, rank, count, 0.3, true);
        check_fused(&random, rank, count, 0.5, false);
    }
}

/* Two runs from one start, each of which goes on from its own points. Returns how many of the steps
 * did without U. */
static int check_tall(psdlab_random *random, size_t rank, double lambda, double thinnest) {
    enum { STEPS = 70 };
    PSD_ARENA(arena);
    size_t dim = 6 * rank + 1, size = dim * rank;
    psdlab_observations data = random_observations(&arena, random, PSDLAB_VECTORS, dim, 40, rank,
                                                   gaussians(&arena, random, size), false);
    psd_space space;
    psd_take_space(&space, &arena,
                   &(psdlab_fit_options){.geometry = PSDLAB_POLAR, .lambda = lambda}, dim, rank);
    double *points[4], *start = gaussians(&arena, random, size), cost = NAN;
    for (size_t i = 0; i < 4; i++)
        points[i] = psd_take(&arena, double, space.point_size);
    psd_scale(start, thinnest, dim);
    psd_make_point(points[0], &space, start);
    psd_make_point(points[1], &space, start);
    double *tangent = psd_take(&arena, double, space.tangent_size);
    psd_curve *curve = psd_take_polar_tall(&arena, &space);
    assert_non_null(curve);
    psd_matrix product = psd_take_matrix(&arena, dim, rank);
    int without_u = 0;
    for (int i = 0; i < STEPS; i++) {
        psdlab_cost(&data, rank, points[0], &cost, product.at);
        double slope = psd_polar.gradient(tangent, &space, points[0], product);
        double step = 0.02 * cost / slope;
        assert_near(curve->gradient(curve, points[1], product) / slope, 1, 1e-8);
        if (i % 9 == 0) /* a trial that is far too long */
            curve->retract(curve, points[3], 1e3 / sqrt(slope));
        assert_true(psd_polar.retract(points[2], &space, points[0], step, tangent));
        assert_true(curve->retract(curve, points[3], step));
        assert_all_near(points[3], points[2], size, 1e-9);
        without_u += isnan(*psd_as_polar(&space, points[3]).u.at) != 0;
        psd_swap_points(points, points + 2);
        psd_swap_points(points + 1, points + 3);
    }
    return without_u;
}

static void tall_steps_are_the_polar_steps(void **state) {
    psdlab_random random = psdlab_random_stream(1, "frameless", 0);
    FOR_EACH_VARIANT for (size_t rank = 4; rank < 20; rank += 5) {
        assert_between(check_tall(&random, rank, 0.3, 1), 50, 65);
        assert_between(check_tall(&random, rank, 1, 0.1), 50, 65);
        assert_int_equal(check_tall(&random, rank, 0.5, 1e-7), 0);
    }
}

/* While G shrinks, errors in UᵀU = I grow severalfold with each step. */
static void tall_descent_from_a_large_start_does_not_stall(void **state) {
    enum { TALL = 24, RANK = 4 };
    psdlab_fit_options options = psdlab_fit_defaults();
    options.geometry = PSDLAB_POLAR;
    options.solver = PSDLAB_BATCH;
    options.lambda = 0.95;
    options.max_iterations = 100;
    for (uint64_t seed = 0; seed < 8; seed++) {
        PSD_ARENA(arena);
        psdlab_random random = psdlab_random_stream(seed, "large start", 0);
        psdlab_observations data =
            random_observations(&arena, &random, PSDLAB_VECTORS, TALL, 300, 2,
                                gaussians(&arena, &random, TALL * 2), false);
        double *factor = gaussians(&arena, &random, TALL * RANK);
        psd_scale(factor, 10, TALL * RANK);
        psdlab_fit_report report;
        assert_int_equal(psdlab_fit(&data, &options, RANK, factor, &report), PSDLAB_OK);
        assert_int_equal(report.ending, PSDLAB_EXHAUSTED);
    }
}

static void assert_product(const psd_evaluator *active, const psd_state *state,
                           const psdlab_observations *data, psd_matrix g) {
    double cost = NAN, gradient[DIM * DIM], product[DIM * DIM] = {0};
    psdlab_cost(data, g.cols, g.at, &cost, gradient);
    psd_scale(gradient, 0.5, DIM * g.cols);
    active->add_product(psd_view(product, DIM, g.cols), active, state);
    assert_all_near(product, gradient, DIM * g.cols, 1e-10);
}

/* Moves of all sizes, each followed by a trial whose cost is just above its limit. */
static void an_active_set_loses_no_pair(void **state) {
    enum { RANK = 3, SIZE = DIM * RANK };
    for (psdlab_form form = PSDLAB_POINT_PAIRS; form <= PSDLAB_INDEX_PAIRS; form++) {
        PSD_ARENA(arena);
        psdlab_random random = psdlab_random_stream(1, "shortlist", form);
        psdlab_observations data = random_observations(&arena, &random, form, DIM, 1501, RANK,
                                                       gaussians(&arena, &random, SIZE), true);
        psd_set set = psd_take_set(&arena, &data, RANK);
        psd_evaluator *active = psd_take_active_set(&arena, &set, RANK);
        assert_non_null(active);
        psd_state kept = psd_take_state(&arena, &set, RANK),
                  refused = psd_take_state(&arena, &set, RANK);
        psd_matrix g = psd_view(gaussians(&arena, &random, SIZE), DIM, RANK),
                   trial = psd_take_matrix(&arena, DIM, RANK);
        for (int step = 0; step < 60; step++) {
            double size = ldexp(1, step % 7 - 8), cost = NAN;
            psd_add_scaled(g.at, g.at, size, gaussians(&arena, &random, SIZE), SIZE);
            psdlab_cost(&data, RANK, g.at, &cost, NULL);
            assert_near(active->evaluate(active, &kept, g, 1.001 * cost) / cost, 1, 1e-12);

            psd_add_scaled(trial.at, g.at, 2 * size, gaussians(&arena, &random, SIZE), SIZE);
            psdlab_cost(&data, RANK, trial.at, &cost, NULL);
            double limit = (1 - 1e-9) * cost;
            assert_true(active->evaluate(active, &refused, trial, limit) > limit);
            assert_product(active, &kept, &data, g);
        }
    }
}

static void ordering_pairs_changes_no_cost(void **state) {
    enum { POINTS = 5001, RANK = 3, COUNT = 9001 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "ordering", 0);
    psdlab_pair *pairs = psd_take(&arena, psdlab_pair, COUNT);
    int8_t *relations = psd_take(&arena, int8_t, COUNT);
    for (size_t p = 0; p < COUNT; p++) {
        pairs[p].first = psdlab_random_below(&random, POINTS);
        pairs[p].second = psdlab_random_below(&random, POINTS);
        relations[p] = (int8_t)((int)(p % 3) - 1);
    }
    psdlab_observations data = {.form = PSDLAB_INDEX_PAIRS,
                                .dim = POINTS,
                                .count = COUNT,
                                .pairs = pairs,
                                .relations = relations,
                                .targets = gaussians(&arena, &random, COUNT)};
    psd_set set = psd_take_set(&arena, &data, RANK);
    psd_order_pairs(&set, &arena);
    for (size_t p = 1; p < COUNT; p++)
        assert_true(set.data.pairs[p - 1].first <= set.data.pairs[p].first);
    double *g = gaussians(&arena, &random, POINTS * RANK), before = NAN, after = NAN;
    psdlab_cost(&data, RANK, g, &before, NULL);
    psdlab_cost(&set.data, RANK, g, &after, NULL);
    assert_near(after / before, 1, 1e-12);
}

static void few_pairs_become_their_differences(void **state) {
    enum { RANK = 4, FEW = 7 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "differences", 0);
    psdlab_observations data =
        random_observations(&arena, &random, PSDLAB_POINT_PAIRS, DIM, FEW, RANK,
                            gaussians(&arena, &random, DIM * RANK), true);
    psd_set set = psd_take_set(&arena, &data, RANK);
    psd_subtract_few_pairs(&set, &arena);
    assert_int_equal(set.data.form, PSDLAB_VECTORS);
    double *w = naive_w(&arena, gaussians(&arena, &random, DIM * RANK), DIM, RANK);
    double mean_s[DIM * DIM], expected_s[DIM * DIM];
    assert_near(naive_cost(&set.data, w, mean_s) / naive_cost(&data, w, expected_s), 1, 1e-12);
    assert_all_near(mean_s, expected_s, DIM * DIM, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_pairs_become_their_differences),
        cmocka_unit_test(fused_steps_are_the_polar_steps),
        cmocka_unit_test(tall_steps_are_the_polar_steps),
        cmocka_unit_test(tall_descent_from_a_large_start_does_not_stall),
        cmocka_unit_test(an_active_set_loses_no_pair),
        cmocka_unit_test(ordering_pairs_changes_no_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
