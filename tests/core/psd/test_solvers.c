/* What every pairing of a geometry and a solver must do. */
#include "psd/solver.h"
#include "support/check.h"
#include "support/problems.h"

enum { DIM = 6, RANK = 2, COUNT = 400, SIZE = DIM * RANK };

#define FOR_EACH_SOLVER(options)                                                                   \
    for (psdlab_fit_options options = batch_options(); (options).solver <= PSDLAB_LBFGS;           \
         (options).solver++)                                                                       \
        for ((options).geometry = PSDLAB_FLAT; (options).geometry <= PSDLAB_POLAR;                 \
             (options).geometry++)

static psdlab_fit_options batch_options(void) {
    psdlab_fit_options options = psdlab_fit_defaults();
    options.solver = PSDLAB_BATCH;
    return options;
}

typedef struct {
    psdlab_observations data;
    double *truth, *start;
} Problem;

static Problem random_problem(psd_arena *arena, psdlab_form form, size_t rank, bool inequalities) {
    psdlab_random random = psdlab_random_stream(form, "solvers", rank);
    Problem problem = {.truth = gaussians(arena, &random, DIM * rank),
                       .start = gaussians(arena, &random, DIM * rank)};
    problem.data =
        random_observations(arena, &random, form, DIM, COUNT, rank, problem.truth, inequalities);
    return problem;
}

static double *fitted(psd_arena *arena, const Problem *problem, const psdlab_fit_options *options,
                      size_t rank, psdlab_fit_report *report) {
    double *factor = copy_of(arena, problem->start, DIM * rank);
    assert_int_equal(psdlab_fit(&problem->data, options, rank, factor, report), PSDLAB_OK);
    return factor;
}

/* Index pairs see a kernel only up to a shift of its points. */
static double *comparable_w(psd_arena *arena, psdlab_form form, const double *factor, size_t rank) {
    double *points = naive_transpose(arena, factor, DIM, rank), mean[DIM];
    if (form == PSDLAB_INDEX_PAIRS)
        psd_centre(psd_view(points, rank, DIM), mean);
    return naive_w(arena, naive_transpose(arena, points, rank, DIM), DIM, rank);
}

static void a_known_w_is_recovered(void **state) {
    FOR_EACH_FORM(form) FOR_EACH_SOLVER(options) for (size_t rank = 1; rank <= 3; rank += 2) {
        PSD_ARENA(arena);
        Problem problem = random_problem(&arena, form, rank, rank == 3);
        /* Distances in one dimension have local minima, so start in the truth's basin. */
        if (form == PSDLAB_INDEX_PAIRS)
            psd_add_scaled(problem.start, problem.truth, 0.2, problem.start, DIM * rank);
        options.tolerance = 1e-10;
        options.max_iterations = 100000;
        options.epochs = 1000;
        options.schedule.alpha = 0; /* without noise the step need not decay */
        psdlab_fit_report report;
        const double *factor = fitted(&arena, &problem, &options, rank, &report);
        assert_int_not_equal(report.ending, PSDLAB_DIVERGED);
        assert_all_near(comparable_w(&arena, form, factor, rank),
                        comparable_w(&arena, form, problem.truth, rank), DIM * DIM,
                        options.solver == PSDLAB_ONLINE ? 0.01 : 1e-5);
    }
}

static void full_rank_is_recovered_in_every_geometry(void **state) {
    psdlab_fit_options options = batch_options();
    for (int choice = 0; choice < 14; choice++) { /* the 15th is log-Euclidean L-BFGS */
        options.geometry = (psdlab_geometry)(choice / 3);
        options.solver = (psdlab_solver)(choice % 3);
        PSD_ARENA(arena);
        Problem problem = random_problem(&arena, PSDLAB_VECTORS, DIM, false);
        psd_set_identity(psd_view(problem.start, DIM, DIM));
        options.epochs = 1000;
        options.schedule.alpha = 0; /* without noise the step need not decay */
        const double *factor = fitted(&arena, &problem, &options, DIM, &(psdlab_fit_report){0});
        assert_all_near(naive_w(&arena, factor, DIM, DIM), naive_w(&arena, problem.truth, DIM, DIM),
                        DIM * DIM, 0.05);
    }
}

static void rotating_the_inputs_rotates_the_result(void **state) {
    FOR_EACH_SOLVER(options) {
        PSD_ARENA(arena);
        Problem problem = random_problem(&arena, PSDLAB_VECTORS, RANK, true), turned = problem;
        psdlab_random random = psdlab_random_stream(0, "rotation", 0);
        double q[DIM * DIM];
        psdlab_random_frame(&random, DIM, DIM, q);
        turned.data.inputs = naive_product(&arena, q, problem.data.inputs, DIM, DIM, COUNT);
        turned.start = naive_product(&arena, q, problem.start, DIM, DIM, RANK);
        options.max_iterations = 8;
        options.epochs = 1;
        psdlab_fit_report report;
        const double *factor = fitted(&arena, &problem, &options, RANK, &report);
        assert_all_near(
            naive_w(&arena, fitted(&arena, &turned, &options, RANK, &report), DIM, RANK),
            naive_w(&arena, naive_product(&arena, q, factor, DIM, DIM, RANK), DIM, RANK), DIM * DIM,
            1e-9);
    }
}

static Problem in_other_units(psd_arena *arena, Problem problem, double x_unit, double w_unit) {
    double *inputs = copy_of(arena, problem.data.inputs, DIM * COUNT);
    double *targets = copy_of(arena, problem.data.targets, COUNT);
    problem.start = copy_of(arena, problem.start, SIZE);
    psd_scale(inputs, x_unit, DIM * COUNT);
    psd_scale(targets, x_unit * x_unit * w_unit, COUNT);
    psd_scale(problem.start, sqrt(w_unit), SIZE);
    problem.data.inputs = inputs;
    problem.data.targets = targets;
    return problem;
}

static void units_change_nothing(void **state) {
    const double units[][2] = {{1e-12, 1}, {1e12, 1}, {1, 1e-12}, {3, 1e12}};
    FOR_EACH_SOLVER(options) for (size_t u = 0; u < 4; u++) {
        PSD_ARENA(arena);
        Problem problem = random_problem(&arena, PSDLAB_VECTORS, RANK, false);
        Problem scaled = in_other_units(&arena, problem, units[u][0], units[u][1]);
        options.max_iterations = 12;
        options.epochs = 1;
        psdlab_fit_report report, scaled_report;
        double *w = naive_w(&arena, fitted(&arena, &problem, &options, RANK, &report), DIM, RANK);
        const double *factor = fitted(&arena, &scaled, &options, RANK, &scaled_report);
        psd_scale(w, units[u][1], DIM * DIM);
        assert_all_near(naive_w(&arena, factor, DIM, RANK), w, DIM * DIM, 1e-8);
        assert_int_equal(scaled_report.iterations, report.iterations);
    }
}

/* Equation (22) word for word: every search starts from 100/‖grad‖. */
static double *literal_descent(psd_arena *arena, const Problem *problem,
                               const psdlab_fit_options *options) {
    psd_space space;
    psd_take_space(&space, arena, options, DIM, RANK);
    double *point = psd_take(arena, double, space.point_size);
    double *next = psd_take(arena, double, space.point_size);
    double *tangent = psd_take(arena, double, space.tangent_size), product[SIZE];
    psd_make_point(point, &space, problem->start);
    for (size_t iteration = 0; iteration < options->max_iterations; iteration++) {
        double cost = 0, next_cost = INFINITY;
        psdlab_cost(&problem->data, RANK, point, &cost, product);
        psd_scale(product, 0.5, SIZE);
        double slope =
            space.geometry->gradient(tangent, &space, point, psd_factor(&space, product));
        double step = 200 / sqrt(slope);
        do {
            step /= 2;
            if (space.geometry->retract(next, &space, point, step, tangent))
                psdlab_cost(&problem->data, RANK, next, &next_cost, NULL);
        } while (!(next_cost <= cost - 0.5 * step * slope));
        psd_swap_points(&point, &next);
    }
    return point;
}

static void the_step_search_takes_the_papers_steps(void **state) {
    psdlab_fit_options options = batch_options();
    options.paper_rules = true;
    options.tolerance = 0;
    options.max_iterations = 25;
    FOR_EACH_FORM(form) for (int choice = 0; choice < 4; choice++) {
        PSD_ARENA(arena);
        Problem problem = random_problem(&arena, form, RANK, choice / 2);
        options.geometry = choice % 2 ? PSDLAB_POLAR : PSDLAB_FLAT;
        assert_all_near(fitted(&arena, &problem, &options, RANK, &(psdlab_fit_report){0}),
                        literal_descent(&arena, &problem, &options), SIZE, 1e-8);
    }
}

static double cost_after(const Problem *problem, const psdlab_fit_options *options) {
    PSD_ARENA(arena);
    psdlab_fit_report report;
    double cost = NAN, *factor = copy_of(&arena, problem->start, problem->data.dim * RANK);
    assert_int_equal(psdlab_fit(&problem->data, options, RANK, factor, &report), PSDLAB_OK);
    psdlab_cost(&problem->data, RANK, factor, &cost, NULL);
    return report.ending == PSDLAB_DIVERGED ? INFINITY : cost;
}

/* With the whole set for a subset and one epoch, the search's trials are the fits themselves. */
static void check_search(psdlab_form form, size_t dim) {
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(form, "search", dim);
    Problem problem = {.start = gaussians(&arena, &random, dim * RANK)};
    problem.data =
        random_observations(&arena, &random, form, dim, COUNT, RANK,
                            gaussians(&arena, &random, dim * RANK), form != PSDLAB_VECTORS);
    psdlab_fit_options options = batch_options();
    options.solver = PSDLAB_ONLINE;
    options.batch_size = 8;
    options.epochs = 1;
    options.average = PSDLAB_AVERAGE_NONE;
    for (; options.geometry <= PSDLAB_POLAR; options.geometry++) {
        options.step_choice = PSDLAB_STEP_GIVEN;
        double best = INFINITY;
        for (int i = 0; i < 49; i++) {
            options.schedule =
                (psdlab_schedule){ldexp(1, i / 7 - 3), 1, ldexp(COUNT / 8.0, i % 7 - 3)};
            best = fmin(best, cost_after(&problem, &options));
        }
        options.step_choice = PSDLAB_STEP_SEARCH;
        assert_near(cost_after(&problem, &options), best, 0);
    }
}

/* It copies a subset of large inputs, and not one of small ones. */
static void the_online_search_picks_the_best_of_the_49(void **state) {
    FOR_EACH_FORM(form) check_search(form, DIM);
    check_search(PSDLAB_VECTORS, 171);
    check_search(PSDLAB_POINT_PAIRS, 301);
}

static void lambda_zero_keeps_the_subspace_and_one_the_spectrum(void **state) {
    PSD_ARENA(arena);
    Problem problem = random_problem(&arena, PSDLAB_VECTORS, RANK, false);
    psdlab_random random = psdlab_random_stream(0, "frame", 0);
    psdlab_random_frame(&random, DIM, RANK, problem.start);
    const double *projector = naive_w(&arena, problem.start, DIM, RANK);
    psdlab_fit_options options = batch_options();
    options.geometry = PSDLAB_POLAR;
    options.lambda = 0;
    const double *factor = fitted(&arena, &problem, &options, RANK, &(psdlab_fit_report){0});
    assert_all_near(naive_product(&arena, projector, factor, DIM, DIM, RANK), factor, SIZE, 1e-12);
    assert_true(relative_distance(factor, problem.start, SIZE) > 0.1);

    options.lambda = 1;
    const double *w = naive_w(
        &arena, fitted(&arena, &problem, &options, RANK, &(psdlab_fit_report){0}), DIM, RANK);
    assert_all_near(naive_product(&arena, w, w, DIM, DIM, DIM), w, DIM * DIM, 1e-12);
    assert_true(relative_distance(w, projector, DIM * DIM) > 0.1);
}

static void satisfied_or_absent_constraints_end_normally(void **state) {
    FOR_EACH_SOLVER(options) for (size_t count = 0; count <= COUNT; count += COUNT) {
        PSD_ARENA(arena);
        Problem problem = random_problem(&arena, PSDLAB_POINT_PAIRS, RANK, true);
        for (size_t i = 0; i < COUNT; i++) {
            ((int8_t *)problem.data.relations)[i] = PSDLAB_AT_MOST;
            ((double *)problem.data.targets)[i] = 1e9;
        }
        problem.data.count = count;
        psdlab_fit_report report;
        assert_all_near(fitted(&arena, &problem, &options, RANK, &report), problem.start, SIZE, 0);
        assert_int_equal(report.ending, PSDLAB_CONVERGED);
    }
}

static void too_large_a_step_is_reported_as_divergence(void **state) {
    PSD_ARENA(arena);
    Problem problem = random_problem(&arena, PSDLAB_VECTORS, RANK, false);
    psdlab_fit_options options = batch_options();
    options.solver = PSDLAB_ONLINE;
    options.step_choice = PSDLAB_STEP_GIVEN;
    options.schedule.c = 1e4;
    for (; options.geometry <= PSDLAB_POLAR; options.geometry++) {
        psdlab_fit_report report;
        assert_true(psd_all_finite(fitted(&arena, &problem, &options, RANK, &report), SIZE));
        assert_int_equal(report.ending, PSDLAB_DIVERGED);
    }
}

/* With one mini-batch an epoch, G ← G − η_t ∇f / max(‖G‖², 1). */
static void the_step_of_appendix_a_is_over_the_factors_squared_norm(void **state) {
    PSD_ARENA(arena);
    Problem problem = random_problem(&arena, PSDLAB_VECTORS, RANK, false);
    psdlab_fit_options options = batch_options();
    options.solver = PSDLAB_ONLINE;
    options.step_choice = PSDLAB_STEP_BY_FACTOR;
    options.schedule = (psdlab_schedule){0.01, 0.75, 1};
    options.average = PSDLAB_AVERAGE_NONE;
    options.batch_size = problem.data.count;
    options.epochs = 3;
    double *expected = copy_of(&arena, problem.start, SIZE), gradient[SIZE], cost = 0;
    for (int t = 1; t <= 3; t++) {
        psdlab_cost(&problem.data, RANK, expected, &cost, gradient);
        double step = 0.01 * pow(t, -0.75) / fmax(psd_dot(expected, expected, SIZE), 1);
        for (size_t i = 0; i < SIZE; i++)
            expected[i] -= step * gradient[i];
    }
    psdlab_fit_report report;
    assert_all_near(fitted(&arena, &problem, &options, RANK, &report), expected, SIZE, 1e-12);
    assert_between(relative_distance(expected, problem.start, SIZE), 1e-3, 1);
}

static bool keep_factor(void *kept, size_t step, const double *factor) {
    (void)step;
    for (size_t i = 0; i < SIZE; i++)
        ((double *)kept)[i] = factor[i];
    return true;
}

/* With noise and no tolerance, descent goes on until rounding makes the search reject its steps. */
static void a_stall_is_reported_and_leaves_the_last_accepted_factor(void **state) {
    size_t stalls = 0;
    FOR_EACH_FORM(form) FOR_EACH_SOLVER(options) {
        if (options.solver == PSDLAB_ONLINE)
            continue;
        PSD_ARENA(arena);
        Problem problem = random_problem(&arena, form, RANK, false);
        for (size_t i = 0; i < COUNT; i += 2)
            ((double *)problem.data.targets)[i] *= 1.5;
        double kept[SIZE];
        options.monitor = (psdlab_monitor){keep_factor, kept};
        options.tolerance = 0;
        options.max_iterations = 5000;
        psdlab_fit_report report;
        assert_all_near(fitted(&arena, &problem, &options, RANK, &report), kept, SIZE, 1e-14);
        assert_int_not_equal(report.ending, PSDLAB_DIVERGED);
        stalls += report.ending == PSDLAB_STALLED;
    }
    assert_true(stalls > 0);
}

static bool stop_at_two(void *context, size_t step, const double *factor) {
    assert_int_equal(step, (*(size_t *)context)++);
    return step < 2;
}

static void the_monitor_sees_each_step_and_can_cancel(void **state) {
    FOR_EACH_SOLVER(options) {
        PSD_ARENA(arena);
        Problem problem = random_problem(&arena, PSDLAB_VECTORS, RANK, false);
        size_t calls = 0;
        options.monitor = (psdlab_monitor){stop_at_two, &calls};
        psdlab_fit_report report;
        fitted(&arena, &problem, &options, RANK, &report);
        assert_int_equal(report.ending, PSDLAB_CANCELLED);
        assert_int_equal(calls, 3);
    }
}

static void oja_finds_the_principal_subspace(void **state) {
    PSD_ARENA(arena);
    psdlab_tracking_options options = {{1, 0.7, 1}, 100, psdlab_random_stream(0, "oja", 0)};
    double *points = gaussians(&arena, &options.random, DIM * COUNT), principal[SIZE];
    double *basis = gaussians(&arena, &options.random, SIZE);
    for (size_t i = 0; i < DIM * COUNT; i++)
        points[i] = 1e3 + 1e-3 * points[i] * (i % 3 == 1 ? 3 : 1);
    psdlab_pca(points, COUNT, DIM, RANK, principal);
    assert_int_equal(psdlab_track_subspace(points, COUNT, DIM, &options, RANK, basis), PSDLAB_OK);
    assert_all_near(naive_w(&arena, basis, DIM, RANK), naive_w(&arena, principal, DIM, RANK),
                    DIM * DIM, 0.01);
}

static void assert_refused(const Problem *problem, const psdlab_fit_options *options, size_t rank,
                           const char *cause) {
    assert_int_equal(
        psdlab_fit(&problem->data, options, rank, problem->start, &(psdlab_fit_report){0}),
        PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), cause);
}

static void bad_arguments_are_named(void **state) {
    FOR_EACH_SOLVER(options) {
        PSD_ARENA(arena);
        Problem problem = random_problem(&arena, PSDLAB_POINT_PAIRS, RANK, false);
        assert_refused(&problem, &options, DIM + 1, "rank");
        assert_refused(&problem, &options, 0, "rank");
        ((double *)problem.data.targets)[7] = NAN;
        assert_refused(&problem, &options, RANK, "NaN");
        ((double *)problem.data.targets)[7] = 1;
        ((double *)problem.data.inputs)[7] = INFINITY;
        assert_refused(&problem, &options, RANK, "Inf");
        ((psdlab_pair *)problem.data.pairs)[3].second = (uint32_t)problem.data.point_count;
        assert_refused(&problem, &options, RANK, "pairs");
    }
}

/* At full rank the problem is convex in W, so every geometry has one least cost to reach. */
static void an_over_ranked_fit_on_correlated_inputs_reaches_the_least_cost(void **state) {
    enum { SIDE = 24, HIDDEN = 8, ROWS = 400 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "correlated", 0);
    double *x = naive_product(&arena, gaussians(&arena, &random, SIDE * HIDDEN),
                              gaussians(&arena, &random, HIDDEN * ROWS), SIDE, HIDDEN, ROWS);
    psd_add_scaled(x, x, 0.4, gaussians(&arena, &random, SIDE * ROWS), SIDE * ROWS);
    double targets[ROWS], factor[SIDE * SIDE], costs[3];
    psdlab_observations data = {
        .form = PSDLAB_VECTORS, .dim = SIDE, .count = ROWS, .inputs = x, .targets = targets};
    psdlab_predict(&data, 3, gaussians(&arena, &random, SIDE * 3), targets);
    for (size_t i = 0; i < ROWS; i++)
        targets[i] *= 1 + 0.1 * *gaussians(&arena, &random, 1);
    const psdlab_geometry tried[] = {PSDLAB_FLAT, PSDLAB_POLAR, PSDLAB_AFFINE};
    for (size_t g = 0; g < 3; g++) {
        psdlab_fit_options options = psdlab_fit_defaults();
        options.geometry = tried[g];
        psd_set_identity(psd_view(factor, SIDE, SIDE));
        assert_int_equal(psdlab_fit(&data, &options, SIDE, factor, &(psdlab_fit_report){0}),
                         PSDLAB_OK);
        costs[g] = naive_cost(&data, naive_w(&arena, factor, SIDE, SIDE), NULL);
        /* Over seeds and rounding, the gap is 1 to 6%; without the ridge it is 19% or more. */
        assert_near(costs[g] / costs[0], 1, 0.12);
    }
}

static void curved_lbfgs_recovers_from_a_tiny_start(void **state) {
    PSD_ARENA(arena);
    Problem problem = random_problem(&arena, PSDLAB_VECTORS, RANK, false);
    double *targets = copy_of(&arena, problem.data.targets, COUNT), first = NAN, last = NAN;
    psd_scale(targets, 1e12, COUNT);
    problem.data.targets = targets;
    psdlab_fit_options options = psdlab_fit_defaults();
    options.geometry = PSDLAB_POLAR;
    psdlab_cost(&problem.data, RANK, psd_take(&arena, double, SIZE), &first, NULL);
    last = cost_after(&problem, &options);
    assert_below(last / first, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(curved_lbfgs_recovers_from_a_tiny_start),
        cmocka_unit_test(an_over_ranked_fit_on_correlated_inputs_reaches_the_least_cost),
        cmocka_unit_test(a_known_w_is_recovered),
        cmocka_unit_test(full_rank_is_recovered_in_every_geometry),
        cmocka_unit_test(rotating_the_inputs_rotates_the_result),
        cmocka_unit_test(units_change_nothing),
        cmocka_unit_test(the_step_search_takes_the_papers_steps),
        cmocka_unit_test(the_online_search_picks_the_best_of_the_49),
        cmocka_unit_test(lambda_zero_keeps_the_subspace_and_one_the_spectrum),
        cmocka_unit_test(satisfied_or_absent_constraints_end_normally),
        cmocka_unit_test(the_step_of_appendix_a_is_over_the_factors_squared_norm),
        cmocka_unit_test(too_large_a_step_is_reported_as_divergence),
        cmocka_unit_test(a_stall_is_reported_and_leaves_the_last_accepted_factor),
        cmocka_unit_test(the_monitor_sees_each_step_and_can_cancel),
        cmocka_unit_test(oja_finds_the_principal_subspace),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
