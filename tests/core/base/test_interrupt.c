/* Long calls stop when the flag is set. The sanitized build shows that they leak nothing. */
#include "base/threads.h"
#include "support/check.h"
#include "support/metric_methods.h"
#include "support/problems.h"

#include <cblas.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

static volatile int flag;
static psd_arena arena;
static psdlab_random stream;

static int set_up(void **state) {
    flag = 0;
    stream = psdlab_random_stream(1, "interrupt", 0);
    psdlab_set_interrupt(&flag);
    return 0;
}

static int tear_down(void **state) {
    psdlab_set_threads(1);
    psd_arena_free(&arena);
    return 0;
}

static void raise_flag(int signal_number) {
    flag = 1;
}

/* Time is the process's CPU time, so a busy machine changes nothing. */
static clock_t raise_flag_soon(void) {
    flag = 0;
    signal(SIGPROF, raise_flag);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 30000}, NULL);
    return clock();
}

/* For a call that would take seconds or more. The limit leaves room for the sanitizers. */
#define assert_stops_soon(call)                                                                    \
    do {                                                                                           \
        clock_t began = raise_flag_soon();                                                         \
        assert_int_equal(call, PSDLAB_INTERRUPTED);                                                \
        assert_below((double)(clock() - began) / CLOCKS_PER_SEC, 0.5);                             \
        assert_string_equal(psdlab_last_error(), "interrupted");                                   \
    } while (0)

static bool raise_flag_at_step_one(void *context, size_t step, const double *factor) {
    flag = step >= 1;
    *(size_t *)context = step;
    return true;
}

/* Repeats a few pairs, since random_labelled() is slow to make many. */
static labelled_problem repeated_pairs(size_t dim, size_t count) {
    enum { DIFFERENT = 500 };
    labelled_problem few = random_labelled(&arena, 1, dim, 100, DIFFERENT), many = few;
    many.data.count = count;
    many.data.pairs = many.pairs = psd_take(&arena, psdlab_pair, count);
    many.data.targets = many.bounds = psd_take(&arena, double, count);
    many.data.relations = many.relations = psd_take(&arena, int8_t, count);
    for (size_t p = 0; p < count; p++) {
        many.pairs[p] = few.pairs[p % DIFFERENT];
        many.bounds[p] = few.bounds[p % DIFFERENT] * (0.5 + psdlab_random_uniform(&stream));
        many.relations[p] = few.relations[p % DIFFERENT];
    }
    return many;
}

static void null_turns_it_off(void **state) {
    assert_int_equal(psd_check_interrupt(), PSDLAB_OK);
    flag = 2;
    assert_int_equal(psd_check_interrupt(), PSDLAB_INTERRUPTED);
    psdlab_set_interrupt(NULL);
    assert_int_equal(psd_check_interrupt(), PSDLAB_OK);
}

static void work_that_was_cut_short_fails_though_the_flag_is_cleared(void **state) {
    psd_interrupt interrupt = {0};
    assert_false(psd_should_stop(&interrupt));
    flag = 1;
    assert_true(psd_should_stop(&interrupt));
    flag = 0;
    assert_true(psd_should_stop(&interrupt));
    assert_int_equal(psd_interrupt_status(&interrupt), PSDLAB_INTERRUPTED);
}

typedef struct {
    _Atomic int arrived;
    psdlab_status statuses[2];
} meeting;

static void check_on_both_threads(void *context, size_t thread, size_t task) {
    meeting *m = context;
    m->statuses[thread] = psd_check_interrupt();
    for (m->arrived++; m->arrived < 2;)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

static void threads_inherit_the_present_flag(void **state) {
    PSD_KEEP_THREADS;
    psdlab_set_threads(2);
    flag = 1;
    for (int watching = 1; watching >= 0; watching--) {
        meeting m = {0, {PSDLAB_INVALID, PSDLAB_INVALID}};
        psdlab_set_interrupt(watching ? &flag : NULL);
        psd_share_out(check_on_both_threads, &m, 2);
        for (size_t thread = 0; thread < 2; thread++)
            assert_int_equal(m.statuses[thread], watching ? PSDLAB_INTERRUPTED : PSDLAB_OK);
    }
}

static void every_solver_stops_and_leaves_the_factor(void **state) {
    enum { DIM = 12, RANK = 3 };
    FOR_EACH_FORM(form) for (int choice = 0; choice < 6; choice++) {
        psdlab_observations data = random_observations(
            &arena, &stream, form, DIM, 100, RANK, gaussians(&arena, &stream, DIM * RANK), true);
        double *start = gaussians(&arena, &stream, DIM * RANK);
        double *factor = copy_of(&arena, start, DIM * RANK);
        size_t last_step = 0;
        psdlab_fit_options options = psdlab_fit_defaults();
        options.geometry = choice % 2 ? PSDLAB_POLAR : PSDLAB_FLAT;
        options.solver = (psdlab_solver)(choice / 2);
        options.monitor = (psdlab_monitor){raise_flag_at_step_one, &last_step};
        psdlab_fit_report report;
        assert_int_equal(psdlab_fit(&data, &options, RANK, factor, &report), PSDLAB_INTERRUPTED);
        assert_int_equal(last_step, 1);
        assert_all_near(factor, start, DIM * RANK, 0);
    }
}

static void one_long_epoch_and_the_step_search_stop(void **state) {
    enum { DIM = 60, COUNT = 30000 };
    labelled_problem problem = repeated_pairs(DIM, COUNT);
    double *factor = identity_of(&arena, DIM);
    psdlab_fit_options options = psdlab_fit_defaults();
    options.geometry = PSDLAB_AFFINE;
    options.solver = PSDLAB_ONLINE;
    options.batch_size = options.epochs = 1;
    psdlab_fit_report report;
    assert_stops_soon(psdlab_fit(&problem.data, &options, DIM, factor, &report));

    psdlab_online *online = NULL;
    assert_int_equal(
        psdlab_online_new(PSDLAB_POINT_PAIRS, DIM, COUNT, &options, DIM, factor, &online),
        PSDLAB_OK);
    assert_stops_soon(psdlab_online_feed(online, &problem.data));
    psdlab_online_free(online);

    options.step_choice = PSDLAB_STEP_SEARCH;
    options.search_size = 200;
    assert_stops_soon(psdlab_fit(&problem.data, &options, DIM, factor, &report));
}

static void the_baselines_stop_between_sweeps(void **state) {
    enum { DIM = 5 };
    labelled_problem problem = random_labelled(&arena, 1, DIM, 200, 300);
    FOR_EACH_METHOD(method) {
        size_t last_step = 0;
        double *factor = identity_of(&arena, DIM);
        psdlab_fit_report report;
        flag = 0;
        assert_int_equal(fit_metric(method, &problem,
                                    (psdlab_monitor){raise_flag_at_step_one, &last_step}, DIM,
                                    factor, &report),
                         PSDLAB_INTERRUPTED);
        assert_int_equal(last_step, 1);
        assert_all_near(factor, identity_of(&arena, DIM), DIM * DIM, 0);
    }
}

static void the_baselines_stop_within_a_sweep(void **state) {
    enum { DIM = 150 };
    labelled_problem many_pairs = repeated_pairs(DIM, 200000);
    labelled_problem many_points = random_labelled(&arena, 1, 2, 20000, 1);
    psdlab_fit_report report;
    FOR_EACH_METHOD(method) {
        const labelled_problem *problem = method == LMNN ? &many_points : &many_pairs;
        size_t dim = problem->data.dim;
        assert_stops_soon(fit_metric(method, problem, (psdlab_monitor){0}, dim,
                                     identity_of(&arena, dim), &report));
    }
}

static void oja_and_sgd_stop(void **state) {
    enum { DIM = 2000, COUNT = 10, STEPS = 4000000 };
    double *points = gaussians(&arena, &stream, DIM * COUNT);
    psdlab_tracking_options tracking = {{0.1, 1, 1}, STEPS, stream};
    assert_stops_soon(psdlab_track_subspace(points, COUNT, DIM, &tracking, 2,
                                            gaussians(&arena, &stream, 2 * DIM)));

    psdlab_samples samples = {COUNT, DIM, points, .labels = gaussians(&arena, &stream, COUNT)};
    const uint32_t *picks = psd_take(&arena, uint32_t, STEPS);
    psdlab_sgd *sgd = NULL;
    assert_int_equal(psdlab_sgd_new(&(psdlab_sgd_problem){.dim = DIM},
                                    &(psdlab_sgd_setting){.schedule = {1e-4, 0.5, 1}}, 1, &sgd),
                     PSDLAB_OK);
    assert_stops_soon(psdlab_sgd_feed(sgd, &samples, &picks, STEPS));
    flag = 0;
    assert_int_equal(psdlab_sgd_feed(sgd, &samples, &picks, 10), PSDLAB_OK);
    assert_true(psdlab_sgd_result(sgd, 0, psd_take(&arena, double, DIM)));
    psdlab_sgd_free(sgd);
}

static void auto_and_the_neighbour_searches_stop(void **state) {
    enum { DIM = 30, COUNT = 40000 };
    labelled_problem problem = random_labelled(&arena, 1, DIM, COUNT, 1);
    psdlab_samples rows = {.count = COUNT, .dim = DIM, .values = problem.points};
    uint32_t *predicted = psd_take(&arena, uint32_t, COUNT);
    for (size_t threads = 1; threads <= 3; threads += 2) {
        psdlab_set_threads(threads);
        psdlab_auto_metric metric;
        assert_stops_soon(
            psdlab_auto(&rows, problem.classes, &(psdlab_auto_options){0, stream}, &metric));
        assert_null(metric.factor);
        for (size_t dim = 6; dim <= DIM; dim += DIM - 6) /* in a tree, and then without one */
            assert_stops_soon(psdlab_knn_classify(problem.points, problem.classes, COUNT, NULL, 0,
                                                  dim, 50, predicted));
    }
}

static void pca_stops(void **state) {
    enum { SIDE = 500, RANK = 2 };
    double *values = gaussians(&arena, &stream, SIDE * SIDE);
    double *directions = psd_take(&arena, double, (size_t)SIDE *RANK);
    size_t *starts = psd_take(&arena, size_t, SIDE + 1);
    uint32_t *columns = psd_take(&arena, uint32_t, SIDE);
    for (uint32_t i = 0; i < SIDE; i++) {
        starts[i + 1] = i + 1;
        columns[i] = i;
    }
    psdlab_samples sparse = {SIDE, SIDE, values, NULL, starts, columns};
    for (flag = 0; flag <= 1; flag++) {
        psdlab_status expected = flag ? PSDLAB_INTERRUPTED : PSDLAB_OK;
        assert_int_equal(psdlab_pca(values, SIDE, 10, RANK, directions), expected);
        assert_int_equal(psdlab_pca(values, SIDE - 1, SIDE, RANK, directions), expected);
        assert_int_equal(psdlab_sample_pca(&sparse, RANK, directions), expected);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    openblas_set_num_threads(1);
    const struct CMUnitTest tests[] = {
        TEST(null_turns_it_off),
        TEST(work_that_was_cut_short_fails_though_the_flag_is_cleared),
        TEST(threads_inherit_the_present_flag),
        TEST(every_solver_stops_and_leaves_the_factor),
        TEST(one_long_epoch_and_the_step_search_stop),
        TEST(the_baselines_stop_between_sweeps),
        TEST(the_baselines_stop_within_a_sweep),
        TEST(oja_and_sgd_stop),
        TEST(auto_and_the_neighbour_searches_stop),
        TEST(pca_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
