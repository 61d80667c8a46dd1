#include "base/dense.h"
#include "psdlab.h"
#include "support/check.h"
#include "support/labelled.h"
#include "support/problems.h"

#include <lapacke.h>

/* Returns W, solved tightly from W = I. */
static double *solve(psd_arena *arena, const psdlab_observations *data, double gamma) {
    psdlab_itml_options options = {.gamma = gamma, .tolerance = 1e-13, .max_sweeps = 100000};
    psdlab_fit_report report;
    double *factor = identity_of(arena, data->dim);
    assert_int_equal(psdlab_itml(data, &options, data->dim, factor, &report), PSDLAB_OK);
    assert_int_equal(report.ending, PSDLAB_CONVERGED);
    return naive_w(arena, factor, data->dim, data->dim);
}

/* W⁻¹ − I, the gradient of the LogDet divergence up to its sign. */
static double *inverse_less_identity(psd_arena *arena, const double *w, size_t dim) {
    double *result = identity_of(arena, dim);
    assert_int_equal(LAPACKE_dposv(LAPACK_COL_MAJOR, 'U', dim, dim, copy_of(arena, w, dim * dim),
                                   dim, result, dim),
                     0);
    psd_add_scaled(result, result, -1, identity_of(arena, dim), dim * dim);
    return result;
}

/* z = (2, 0) has p = 4 and the bound 1. With slack, A₁₁ = a minimises a − log a + γ (4a − log 4a),
 * so a = (1 + γ)/(1 + 4γ). */
static void one_pair_has_a_closed_form(void **state) {
    PSD_ARENA(arena);
    psdlab_observations data = {PSDLAB_POINT_PAIRS,
                                2,
                                1,
                                (double[]){1, 5, 3, 5},
                                2,
                                &(psdlab_pair){0, 1},
                                (double[]){1},
                                (int8_t[]){PSDLAB_AT_MOST}};
    assert_all_near(solve(&arena, &data, INFINITY), ((double[]){0.25, 0, 0, 1}), 4, 1e-14);
    assert_all_near(solve(&arena, &data, 2), ((double[]){1.0 / 3, 0, 0, 1}), 4, 1e-14);
    data.relations = (int8_t[]){PSDLAB_AT_LEAST};
    assert_all_near(solve(&arena, &data, 2), identity_of(&arena, 2), 4, 0);
}

/* At the optimum a violated bound has moved to ξ = p, so its dual variable is γ (1/y − 1/p), any
 * other's is 0, and W⁻¹ = I + Σ λ z zᵀ. */
static void with_slack_the_optimality_conditions_hold(void **state) {
    enum { DIM = 5, PAIRS = 60 };
    for (int power = -1; power <= 1; power++) {
        PSD_ARENA(arena);
        double gamma = pow(10, power), sum[DIM * DIM] = {0};
        labelled_problem problem = random_labelled(&arena, 1, DIM, 30, PAIRS);
        problem.relations[0] = problem.relations[1] = PSDLAB_EQUAL;
        const double *w = solve(&arena, &problem.data, gamma);
        for (size_t i = 0; i < PAIRS; i++) {
            double dual = gamma * (1 / problem.bounds[i] - 1 / naive_distance(&problem.data, w, i));
            if (dual * problem.relations[i] >= 0)
                psd_add_scaled(sum, sum, dual, naive_x(&arena, &problem.data, i), DIM * DIM);
        }
        assert_all_near(inverse_less_identity(&arena, w, DIM), sum, DIM * DIM, 1e-8);
    }
}

/* LogDet-KL from K = I, where the dual variables can be read off: λ(i, j) = −(K⁻¹)ᵢⱼ. */
static void without_slack_the_optimality_conditions_hold(void **state) {
    enum { POINTS = 9, PAIRS = POINTS * (POINTS - 1) / 2 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "feasible", 0);
    const double *truth =
        naive_w(&arena, gaussians(&arena, &random, POINTS * POINTS), POINTS, POINTS);
    psdlab_pair pairs[PAIRS];
    double bounds[PAIRS], sum[POINTS * POINTS] = {0};
    int8_t relations[PAIRS];
    psdlab_observations data = {PSDLAB_INDEX_PAIRS, POINTS, PAIRS, NULL, 0, pairs, bounds,
                                relations};
    for (uint32_t j = 0, p = 0; j < POINTS; j++)
        for (uint32_t i = 0; i < j; i++, p++) {
            pairs[p] = (psdlab_pair){i, j};
            relations[p] = p % 2 ? PSDLAB_AT_MOST : PSDLAB_AT_LEAST;
            bounds[p] = naive_distance(&data, truth, p) / POINTS;
        }
    const double *w = solve(&arena, &data, INFINITY);
    const double *gradient = inverse_less_identity(&arena, w, POINTS);
    size_t tight = 0;
    for (size_t p = 0; p < PAIRS; p++) {
        double dual = -gradient[pairs[p].first * POINTS + pairs[p].second];
        double gap = naive_distance(&data, w, p) - bounds[p];
        assert_below(relations[p] * gap, 1e-9);
        assert_below(-relations[p] * dual, 1e-9);
        assert_near(dual * gap, 0, 1e-9);
        tight += fabs(dual) > 1e-6;
        psd_add_scaled(sum, sum, dual, naive_x(&arena, &data, p), POINTS * POINTS);
    }
    assert_between(tight, 5, PAIRS - 5);
    assert_all_near(gradient, sum, POINTS * POINTS, 1e-9);
}

static void a_bound_too_far_for_one_projection_is_reached_by_several(void **state) {
    PSD_ARENA(arena);
    labelled_problem problem = random_labelled(&arena, 2, 1, 2, 1);
    problem.relations[0] = PSDLAB_AT_MOST;
    problem.bounds[0] = 1e-20;
    assert_near(naive_distance(&problem.data, solve(&arena, &problem.data, INFINITY), 0), 1e-20,
                1e-28);
}

static void conflicting_bounds_without_slack_use_up_the_sweeps(void **state) {
    PSD_ARENA(arena);
    labelled_problem problem = random_labelled(&arena, 3, 2, 30, 200);
    psdlab_itml_options options = psdlab_itml_defaults();
    options.gamma = INFINITY;
    psdlab_fit_report report;
    assert_int_equal(psdlab_itml(&problem.data, &options, 2, identity_of(&arena, 2), &report), 0);
    assert_int_equal(report.ending, PSDLAB_EXHAUSTED);
    assert_int_equal(report.iterations, options.max_sweeps);
}

/* In a fixed order, these pairs take over 100 sweeps. */
static void many_conflicting_bounds_settle_within_the_default_sweeps(void **state) {
    enum { DIM = 6 };
    PSD_ARENA(arena);
    labelled_problem problem = random_labelled(&arena, 4, DIM, 200, 3000);
    psdlab_itml_options options = psdlab_itml_defaults();
    psdlab_fit_report report;
    double *factor = identity_of(&arena, DIM);
    assert_int_equal(psdlab_itml(&problem.data, &options, DIM, factor, &report), PSDLAB_OK);
    assert_int_equal(report.ending, PSDLAB_CONVERGED);
    assert_all_near(naive_w(&arena, factor, DIM, DIM), solve(&arena, &problem.data, options.gamma),
                    DIM * DIM, 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_pair_has_a_closed_form),
        cmocka_unit_test(with_slack_the_optimality_conditions_hold),
        cmocka_unit_test(without_slack_the_optimality_conditions_hold),
        cmocka_unit_test(a_bound_too_far_for_one_projection_is_reached_by_several),
        cmocka_unit_test(conflicting_bounds_without_slack_use_up_the_sweeps),
        cmocka_unit_test(many_conflicting_bounds_settle_within_the_default_sweeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
