/* Averages on the quotient, and the automatic step. */
#include "psd/average.h"
#include "support/check.h"
#include "support/problems.h"

enum { DIM = 8, RANK = 3, SIZE = DIM * RANK };

/* One W under factors that keep turning: their plain mean would shrink to nothing. */
static void rotations_do_not_move_the_mean(void **state) {
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(0, "turning", 0);
    psd_space space;
    psd_take_space(&space, &arena, &(psdlab_fit_options){.geometry = PSDLAB_POLAR}, DIM, RANK);
    psd_average average = psd_take_average(&arena, &space);
    double *factor = gaussians(&arena, &random, SIZE), mean[SIZE];
    assert_false(psd_average_read(psd_view(mean, DIM, RANK), &average));
    for (int n = 0; n < 6285; n++) {
        double c = cos(n / 1000.0), s = sin(n / 1000.0), turn[] = {c, s, 0, -s, c, 0, 0, 0, 1};
        psd_average_add(&average,
                        psd_view(naive_product(&arena, factor, turn, DIM, RANK, RANK), DIM, RANK));
    }
    assert_true(psd_average_read(psd_view(mean, DIM, RANK), &average));
    assert_all_near(naive_w(&arena, mean, DIM, RANK), naive_w(&arena, factor, DIM, RANK), DIM * DIM,
                    1e-4);
}

typedef struct {
    psdlab_observations data;
    size_t rank;
    double *start;
    double least;
} Problem;

static double cost_after(const Problem *problem, psdlab_fit_options options) {
    PSD_ARENA(arena);
    double *factor = copy_of(&arena, problem->start, problem->data.dim * problem->rank), cost = NAN;
    psdlab_fit_report report;
    assert_int_equal(psdlab_fit(&problem->data, &options, problem->rank, factor, &report),
                     PSDLAB_OK);
    psdlab_cost(&problem->data, problem->rank, factor, &cost, NULL);
    return report.ending == PSDLAB_DIVERGED ? INFINITY : cost;
}

static Problem noisy_problem(psd_arena *arena, psdlab_form form, size_t dim, size_t count) {
    psdlab_random random = psdlab_random_stream(form, "noisy", dim);
    double *truth = gaussians(arena, &random, dim * RANK),
           *targets = psd_take(arena, double, count);
    psdlab_pair *pairs = psd_take(arena, psdlab_pair, count);
    Problem problem = {{form, dim, count,
                        gaussians(arena, &random, form == PSDLAB_VECTORS ? dim * count : 0), dim,
                        pairs, targets, NULL},
                       RANK,
                       gaussians(arena, &random, dim * RANK),
                       0};
    for (size_t i = 0; i < count; i++)
        pairs[i] =
            (psdlab_pair){psdlab_random_below(&random, dim), psdlab_random_below(&random, dim)};
    psdlab_predict(&problem.data, RANK, truth, targets);
    for (size_t i = 0; i < count; i++)
        targets[i] *= 0.8 + 0.4 * psdlab_random_uniform(&random);
    psd_add_scaled(problem.start, truth, 0.3, problem.start, dim * RANK);
    psdlab_fit_options options = psdlab_fit_defaults();
    options.solver = PSDLAB_LBFGS;
    problem.least = cost_after(&problem, options);
    return problem;
}

static void averaging_removes_a_constant_steps_noise(void **state) {
    PSD_ARENA(arena);
    Problem problem = noisy_problem(&arena, PSDLAB_VECTORS, DIM, 20000);
    psdlab_fit_options options = psdlab_fit_defaults();
    options.solver = PSDLAB_ONLINE;
    options.batch_size = 4;
    options.epochs = 2;
    options.schedule.alpha = 0;
    for (; options.geometry <= PSDLAB_POLAR; options.geometry++) {
        double excess[3];
        for (options.average = 0; options.average <= PSDLAB_AVERAGE_TAIL; options.average++)
            excess[options.average] = cost_after(&problem, options) / problem.least - 1;
        assert_between(excess[PSDLAB_AVERAGE_NONE], 0.03, 10);
        assert_between(excess[PSDLAB_AVERAGE_ALL], 0, 0.02);
        assert_between(excess[PSDLAB_AVERAGE_TAIL], 0, 0.02);
    }
}

static void the_automatic_step_suits_any_batch_and_a_large_kernel(void **state) {
    for (int choice = 0; choice < 4; choice++) {
        PSD_ARENA(arena);
        Problem problem = choice < 2 ? noisy_problem(&arena, PSDLAB_VECTORS, DIM, 20000)
                                     : noisy_problem(&arena, PSDLAB_INDEX_PAIRS, 600, 40000);
        psdlab_fit_options options = psdlab_fit_defaults();
        options.solver = PSDLAB_ONLINE;
        options.batch_size = choice % 2 ? 256 : 1;
        assert_between(cost_after(&problem, options) / problem.least, 1 - 1e-4, 1.1);
    }
}

static void a_chosen_step_survives_an_outlier_that_a_given_one_does_not(void **state) {
    PSD_ARENA(arena);
    Problem problem = noisy_problem(&arena, PSDLAB_VECTORS, DIM, 20000);
    psd_scale((double *)problem.data.inputs + 77 * DIM, 20, DIM);
    ((double *)problem.data.targets)[77] *= 400;
    psdlab_fit_options options = psdlab_fit_defaults();
    options.solver = PSDLAB_ONLINE;
    options.search_size = 500;
    options.epochs = 0;
    double at_start = cost_after(&problem, options);
    options.epochs = 3;
    assert_below(cost_after(&problem, options), at_start);
    options.step_choice = PSDLAB_STEP_SEARCH;
    assert_true(isfinite(cost_after(&problem, options)));
    options.step_choice = PSDLAB_STEP_GIVEN;
    assert_true(isinf(cost_after(&problem, options)));
}

/* Chunks of 1, 2, 3, ... times `growth` observations. */
static double *streamed(psd_arena *arena, const Problem *problem, const psdlab_fit_options *options,
                        size_t growth) {
    const psdlab_observations *all = &problem->data;
    psdlab_online *online = NULL;
    double *factor = psd_take(arena, double, all->dim *RANK);
    assert_int_equal(
        psdlab_online_new(all->form, all->dim, all->count, options, RANK, problem->start, &online),
        PSDLAB_OK);
    for (size_t first = 0, size = growth; first < all->count; first += size, size += growth) {
        psdlab_observations chunk = *all;
        chunk.count = psd_min(size, all->count - first);
        chunk.targets += first;
        chunk.pairs += first;
        chunk.inputs += all->form == PSDLAB_VECTORS ? first * all->dim : 0;
        assert_int_equal(psdlab_online_feed(online, &chunk), PSDLAB_OK);
        assert_true(psdlab_online_result(online, factor));
    }
    assert_int_equal(psdlab_online_flush(online), PSDLAB_OK);
    assert_true(psdlab_online_result(online, factor));
    psdlab_online_free(online);
    return factor;
}

static void chunks_equal_one_pass(void **state) {
    for (int choice = 0; choice < 8; choice++) {
        PSD_ARENA(arena);
        Problem problem =
            noisy_problem(&arena, choice % 2 ? PSDLAB_VECTORS : PSDLAB_INDEX_PAIRS, DIM, 20011);
        psdlab_fit_options options = psdlab_fit_defaults();
        options.geometry = choice / 2 % 2 ? PSDLAB_POLAR : PSDLAB_FLAT;
        options.step_choice = choice / 4 ? PSDLAB_STEP_GIVEN : PSDLAB_STEP_AUTO;
        options.schedule.c = 0.1;
        double *whole = streamed(&arena, &problem, &options, 20011), cost = NAN;
        assert_all_near(streamed(&arena, &problem, &options, 1), whole, SIZE, 0);
        psdlab_cost(&problem.data, RANK, whole, &cost, NULL);
        assert_between(cost / problem.least, 1 - 1e-4, 1.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_equal_one_pass),
        cmocka_unit_test(rotations_do_not_move_the_mean),
        cmocka_unit_test(averaging_removes_a_constant_steps_noise),
        cmocka_unit_test(the_automatic_step_suits_any_batch_and_a_large_kernel),
        cmocka_unit_test(a_chosen_step_survives_an_outlier_that_a_given_one_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
