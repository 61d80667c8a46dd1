#include "baselines/lmnn_cost.h"
#include "psdlab.h"
#include "support/check.h"
#include "support/labelled.h"
#include "support/problems.h"

enum { DIM = 3, SIZE = DIM * DIM, TARGETS = 3 };
static const double mu = 0.3;

static double distance(const double *points, size_t i, size_t j) {
    double sum = 0;
    for (size_t k = 0; k < DIM; k++)
        sum += pow(points[i * DIM + k] - points[j * DIM + k], 2);
    return sum;
}

static bool is_target(const labelled_problem *problem, size_t i, size_t j) {
    if (i == j || problem->classes[i] != problem->classes[j])
        return false;
    size_t nearer = 0;
    for (size_t l = 0; l < problem->data.point_count && nearer < TARGETS; l++)
        nearer += l != i && problem->classes[l] == problem->classes[i] &&
                  distance(problem->points, i, l) < distance(problem->points, i, j);
    return nearer < TARGETS;
}

/* Every triplet, one at a time. */
static double naive_lmnn_cost(const labelled_problem *problem, const double *map) {
    PSD_ARENA(arena);
    size_t count = problem->data.point_count;
    const double *y = naive_product(&arena, naive_transpose(&arena, map, DIM, DIM), problem->points,
                                    DIM, DIM, count);
    double cost = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++) {
            if (!is_target(problem, i, j))
                continue;
            cost += (1 - mu) * distance(y, i, j);
            for (size_t l = 0; l < count; l++)
                if (problem->classes[l] != problem->classes[i])
                    cost += mu * fmax(0, 1 + distance(y, i, j) - distance(y, i, l));
        }
    return cost;
}

/* With a class of one member, and another of two. */
static labelled_problem uneven_problem(psd_arena *arena, size_t count) {
    labelled_problem problem = random_labelled(arena, 1, DIM, count, 0);
    problem.classes[4] = 4000000000;
    problem.classes[7] = problem.classes[11] = 9;
    return problem;
}

static psd_lmnn_cost cost_of(psd_arena *arena, const labelled_problem *problem, size_t capacity) {
    psd_matrix points = psd_take_padded(arena, DIM, problem->data.point_count);
    psd_copy(points, psd_view(problem->points, DIM, points.cols));
    psd_lmnn_cost cost;
    assert_int_equal(
        psd_take_lmnn_cost(&cost, arena, points, problem->classes, TARGETS, mu, capacity), 0);
    return cost;
}

static double evaluate(psd_lmnn_cost *cost, double *product, const double *map) {
    return psd_lmnn_evaluate(cost, psd_view(product, DIM, DIM), psd_view(map, DIM, DIM));
}

static void the_cost_is_the_sum_over_all_triplets(void **state) {
    enum { POINTS = 650 }; /* more than one block of the search */
    PSD_ARENA(arena);
    labelled_problem problem = uneven_problem(&arena, POINTS);
    psdlab_random random = psdlab_random_stream(1, "map", 0);
    double *map = gaussians(&arena, &random, SIZE), product[SIZE], again[SIZE];
    double expected = naive_lmnn_cost(&problem, map);

    psd_lmnn_cost roomy = cost_of(&arena, &problem, POINTS * POINTS);
    assert_near(evaluate(&roomy, product, map), expected, 1e-11 * expected);
    assert_false(roomy.active.overflowed);
    assert_below(roomy.active.count, POINTS * POINTS / 8.0);
    roomy.exact = false;
    assert_near(evaluate(&roomy, again, map), expected, 1e-11 * expected);
    assert_all_near(again, product, SIZE, 1e-12);

    psd_lmnn_cost cramped = cost_of(&arena, &problem, 7);
    assert_near(evaluate(&cramped, again, map), expected, 1e-11 * expected);
    assert_true(cramped.active.overflowed);
    assert_all_near(again, product, SIZE, 1e-11);
}

static void the_gradient_matches_finite_differences(void **state) {
    PSD_ARENA(arena);
    labelled_problem problem = uneven_problem(&arena, 40);
    psdlab_random random = psdlab_random_stream(2, "map", 0);
    double *map = gaussians(&arena, &random, SIZE), product[SIZE], half_slopes[SIZE], step = 1e-6;
    psd_lmnn_cost cost = cost_of(&arena, &problem, 1000);
    evaluate(&cost, product, map);
    for (size_t i = 0; i < SIZE; i++) {
        double *moved = copy_of(&arena, map, SIZE);
        moved[i] += step;
        double above = naive_lmnn_cost(&problem, moved);
        moved[i] -= 2 * step;
        half_slopes[i] = (above - naive_lmnn_cost(&problem, moved)) / (4 * step);
    }
    assert_all_near(product, half_slopes, SIZE, 1e-7);
}

static double *solve(psd_arena *arena, const labelled_problem *problem) {
    psdlab_lmnn_options options = {
        .targets = TARGETS, .mu = mu, .tolerance = 1e-10, .max_iterations = 2000};
    double *factor = identity_of(arena, problem->data.dim);
    psdlab_fit_report report;
    assert_int_equal(
        psdlab_lmnn(&problem->data, problem->classes, &options, problem->data.dim, factor, &report),
        PSDLAB_OK);
    assert_true(report.ending == PSDLAB_CONVERGED || report.ending == PSDLAB_STALLED);
    return factor;
}

/* The cost is convex in W, so a local minimum is the minimum. */
static void no_nearby_metric_costs_less(void **state) {
    PSD_ARENA(arena);
    labelled_problem problem = uneven_problem(&arena, 60);
    psdlab_random random = psdlab_random_stream(3, "probes", 0);
    const double *factor = solve(&arena, &problem);
    double least = naive_lmnn_cost(&problem, factor);
    assert_below(least, 0.9 * naive_lmnn_cost(&problem, identity_of(&arena, DIM)));
    for (int probe = 0; probe < 200; probe++) {
        double *moved = gaussians(&arena, &random, SIZE);
        psd_add_scaled(moved, factor, pow(10, -1 - probe % 4), moved, SIZE);
        assert_below(least, (1 + 1e-6) * naive_lmnn_cost(&problem, moved));
    }
}

/* Points 0, 1 | 4, 5 on a line, and W = a: f = 4 (1 − μ) a + 2μ [1 − 8a]₊ + terms that vanish from
 * a = 1/15 on. With μ = 0.3 it falls until a = 1/8. */
static void four_points_on_a_line_have_a_known_answer(void **state) {
    PSD_ARENA(arena);
    labelled_problem problem = random_labelled(&arena, 1, 1, 4, 0);
    problem.data.inputs = (double[]){0, 1, 4, 5};
    problem.classes = (uint32_t[]){0, 0, 1, 1};
    assert_near(pow(*solve(&arena, &problem), 2), 0.125, 1e-6);
}

static void without_triplets_the_start_is_kept(void **state) {
    PSD_ARENA(arena);
    labelled_problem problem = random_labelled(&arena, 1, DIM, 3, 0);
    assert_all_near(solve(&arena, &problem), identity_of(&arena, DIM), SIZE, 0);
    problem.classes = (uint32_t[]){5, 5, 5};
    assert_all_near(solve(&arena, &problem), identity_of(&arena, DIM), SIZE, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cost_is_the_sum_over_all_triplets),
        cmocka_unit_test(the_gradient_matches_finite_differences),
        cmocka_unit_test(no_nearby_metric_costs_less),
        cmocka_unit_test(four_points_on_a_line_have_a_known_answer),
        cmocka_unit_test(without_triplets_the_start_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
