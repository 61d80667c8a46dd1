/* What every metric-learning baseline promises. */
#include "base/dense.h"
#include "baselines/pairwise.h"
#include "psdlab.h"
#include "support/check.h"
#include "support/metric_methods.h"
#include "support/problems.h"

#include <string.h>

enum { DIM = 7, RANK = 3, POINTS = 45, PAIRS = 120 };
static const psdlab_monitor unwatched;

static labelled_problem usual_problem(psd_arena *arena) {
    return random_labelled(arena, 1, DIM, POINTS, PAIRS);
}

/* Returns the factor, which must be sound. */
static double *fit(psd_arena *arena, metric_method method, const labelled_problem *problem,
                   size_t rank, const double *start) {
    double *factor = copy_of(arena, start, problem->data.dim * rank);
    psdlab_fit_report report;
    assert_int_equal(fit_metric(method, problem, unwatched, rank, factor, &report), PSDLAB_OK);
    assert_int_not_equal(report.ending, PSDLAB_DIVERGED);
    assert_true(psd_all_finite(factor, problem->data.dim * rank));
    return factor;
}

static void a_low_rank_fit_is_a_full_fit_of_the_embedded_points(void **state) {
    FOR_EACH_METHOD(method) {
        PSD_ARENA(arena);
        labelled_problem problem = usual_problem(&arena), embedded = problem, indexed = problem;
        psdlab_random random = psdlab_random_stream(1, "start", 0);
        double *start = gaussians(&arena, &random, DIM * RANK), points[POINTS * RANK];
        assert_int_equal(psdlab_embed(problem.points, POINTS, DIM, RANK, start, points), 0);
        embedded.data.dim = RANK;
        embedded.data.inputs = points;
        const double *root = fit(&arena, method, &embedded, RANK, identity_of(&arena, RANK));
        assert_all_near(naive_transpose(&arena, root, RANK, RANK), root, RANK * RANK, 1e-14);
        assert_all_near(fit(&arena, method, &problem, RANK, start),
                        naive_product(&arena, start, root, DIM, RANK, RANK), DIM * RANK, 1e-9);

        indexed.data.form = PSDLAB_INDEX_PAIRS;
        indexed.data.dim = POINTS;
        indexed.data.inputs = NULL;
        const double *rows = naive_transpose(&arena, points, RANK, POINTS);
        assert_all_near(fit(&arena, method, &indexed, RANK, rows),
                        naive_product(&arena, rows, root, POINTS, RANK, RANK), POINTS * RANK, 1e-9);
    }
}

/* LMNN's margin fixes the learned distances; the others keep the units of their bounds. */
static void the_defaults_do_not_depend_on_units(void **state) {
    FOR_EACH_METHOD(method) for (int power = -30; power <= 30; power += 60) {
        PSD_ARENA(arena);
        labelled_problem problem = usual_problem(&arena);
        double *start = identity_of(&arena, DIM), unit = ldexp(1, power);
        const double *expected = fit(&arena, method, &problem, DIM, start);
        psd_scale(problem.points, unit, DIM * POINTS);
        psd_scale(problem.bounds, unit * unit, PAIRS);
        double *factor = fit(&arena, method, &problem, DIM, start);
        psd_scale(factor, method == LMNN ? unit : 1, DIM * DIM);
        assert_all_near(factor, expected, DIM * DIM, 1e-6);
    }
}

typedef struct {
    size_t next_step, last_wanted;
    double first[DIM * RANK], latest[DIM * RANK];
} watcher;

static bool watch(void *context, size_t step, const double *factor) {
    watcher *seen = context;
    assert_int_equal(step, seen->next_step++);
    memcpy(step ? seen->latest : seen->first, factor, sizeof seen->first);
    return step < seen->last_wanted;
}

static void the_monitor_sees_every_step_and_may_cancel(void **state) {
    FOR_EACH_METHOD(method) for (int cancels = 0; cancels <= 1; cancels++) {
        PSD_ARENA(arena);
        labelled_problem problem = usual_problem(&arena);
        double *factor = identity_of(&arena, DIM), *start = identity_of(&arena, DIM);
        watcher seen = {.last_wanted = cancels ? 2 : SIZE_MAX};
        psdlab_fit_report report;
        assert_int_equal(
            fit_metric(method, &problem, (psdlab_monitor){watch, &seen}, RANK, factor, &report), 0);
        assert_int_equal(report.ending == PSDLAB_CANCELLED, cancels);
        assert_int_equal(report.iterations + 1, seen.next_step);
        assert_all_near(seen.first, start, DIM * RANK, 0);
        assert_all_near(seen.latest, factor, DIM * RANK, 0);
        if (!cancels)
            assert_all_near(factor, fit(&arena, method, &problem, RANK, start), DIM * RANK, 0);
    }
}

static void awkward_data_gives_a_sound_factor(void **state) {
    FOR_EACH_METHOD(method) for (size_t rank = 1; rank <= DIM; rank += 3) {
        PSD_ARENA(arena);
        labelled_problem problem = usual_problem(&arena);
        for (size_t i = 0; i < POINTS; i++)
            problem.points[i * DIM + 1] = 3; /* a constant column */
        memcpy(problem.points + DIM, problem.points, DIM * sizeof(double));
        problem.pairs[0] = (psdlab_pair){0, 1};
        problem.pairs[1] = (psdlab_pair){2, 2};
        problem.relations[0] = problem.relations[1] = problem.relations[2] = PSDLAB_AT_LEAST;
        problem.relations[3] = PSDLAB_AT_MOST;
        problem.bounds[2] = problem.bounds[3] = 0;
        const double *start = identity_of(&arena, DIM);
        const double *factor = fit(&arena, method, &problem, rank, start);
        assert_between(psd_dot(factor, factor, DIM * rank), 1e-15, 1e9);

        psd_zero(problem.points, DIM * POINTS);
        assert_all_near(fit(&arena, method, &problem, rank, start), start, DIM * rank, 0);
        problem.data.count = problem.data.point_count = 0;
        assert_all_near(fit(&arena, method, &problem, rank, start), start, DIM * rank, 0);
    }
}

static void assert_refused(psdlab_status status, const char *argument) {
    assert_int_equal(status, PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), argument);
}

static void bad_data_is_refused_by_name(void **state) {
    FOR_EACH_METHOD(method) {
        PSD_ARENA(arena);
        labelled_problem problem = usual_problem(&arena);
        double *factor = identity_of(&arena, DIM);
        psdlab_fit_report report;
        assert_refused(fit_metric(method, &problem, unwatched, DIM + 1, factor, &report), "rank");
        problem.bounds[5] = -1;
        if (method != LMNN)
            assert_refused(fit_metric(method, &problem, unwatched, 2, factor, &report), "targets");
        problem.points[0] = INFINITY;
        assert_refused(fit_metric(method, &problem, unwatched, 2, factor, &report), "inputs");
        factor[0] = NAN;
        assert_refused(fit_metric(method, &problem, unwatched, 2, factor, &report), "factor");
        problem.data.form = PSDLAB_VECTORS;
        assert_refused(fit_metric(method, &problem, unwatched, 2, factor, &report), "form");
    }
}

static void bad_options_are_refused_by_name(void **state) {
    PSD_ARENA(arena);
    labelled_problem problem = usual_problem(&arena);
    psdlab_observations *data = &problem.data;
    double *g = identity_of(&arena, DIM);
    psdlab_fit_report report;
    psdlab_epoch_options online = psdlab_epoch_defaults();
    psdlab_itml_options itml = {.gamma = 0, .tolerance = NAN};
    psdlab_lmnn_options lmnn = {0};
    assert_refused(psdlab_itml(data, &itml, DIM, g, &report), "gamma");
    itml.gamma = 1;
    assert_refused(psdlab_itml(data, &itml, DIM, g, &report), "tolerance");
    assert_refused(psdlab_lego(data, 0, &online, DIM, g, &report), "eta");
    assert_refused(psdlab_pola(data, NAN, &online, DIM, g, &report), "gamma");
    data->relations = NULL;
    assert_refused(psdlab_pola(data, 0, &online, DIM, g, &report), "relations");
    assert_refused(psdlab_lmnn(data, NULL, &lmnn, DIM, g, &report), "classes");
    assert_refused(psdlab_lmnn(data, problem.classes, &lmnn, DIM, g, &report), "targets");
    lmnn.targets = 1;
    assert_refused(psdlab_lmnn(data, problem.classes, &lmnn, DIM, g, &report), "mu");
}

static psdlab_ending overflow_on_the_third_sweep(void *problem) {
    *((psd_pairwise *)problem)->range.metric.at *= 0x1p400;
    return PSDLAB_EXHAUSTED;
}

static void a_breakdown_leaves_the_last_sound_factor(void **state) {
    PSD_ARENA(arena);
    labelled_problem labelled = usual_problem(&arena);
    double *factor = identity_of(&arena, DIM);
    psd_pairwise problem;
    psdlab_fit_report report;
    assert_int_equal(psd_take_pairwise(&problem, &arena, &labelled.data, 1, factor, unwatched), 0);
    psd_run_sweeps(&problem, overflow_on_the_third_sweep, &problem, 10, &report);
    assert_int_equal(report.ending, PSDLAB_DIVERGED);
    assert_int_equal(report.iterations, 2);
    assert_near(*factor, 0x1p400, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_low_rank_fit_is_a_full_fit_of_the_embedded_points),
        cmocka_unit_test(the_defaults_do_not_depend_on_units),
        cmocka_unit_test(the_monitor_sees_every_step_and_may_cancel),
        cmocka_unit_test(awkward_data_gives_a_sound_factor),
        cmocka_unit_test(bad_data_is_refused_by_name),
        cmocka_unit_test(bad_options_are_refused_by_name),
        cmocka_unit_test(a_breakdown_leaves_the_last_sound_factor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
