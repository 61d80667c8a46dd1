/* Kind `sgd`: how fast stochastic gradient descent approaches the minimum of a convex function. */
#include "methods/sgd.h"
#include "base/matrix.h"
#include "kinds/kind.h"
#include "kinds/sgd/runs.h"
#include "kinds/sgd/samples.h"
#include "kinds/sgd/theory.h"
#include "preprocess/kernel.h"

#include <gsl/gsl_fit.h>
#include <math.h>

/* The search tries c from 1/10 to about 3,000 times the automatic one, two to a decade. */
enum { CANDIDATES = 10, LOWEST_HALF_DECADE = -2 };

static const Param score_params[] = {
    {"per_decade", PARAM_INTEGER, "10",
     .help = "points of the curve for each factor of ten in steps", .min = 1, .max = 1000},
    {"decades", PARAM_REAL, "2", .help = "the final stretch over which the slope is fitted",
     .min = 0.1, .max = 12},
    {0},
};

static GArray *log_spaced_steps(size_t last, size_t per_decade) {
    GArray *steps = g_array_new(false, false, sizeof(size_t));
    for (size_t k = 0, previous = 0; previous < last; k++) {
        size_t step = MIN(last, (size_t)llround(pow(10, (double)k / (double)per_decade)));
        if (step > previous)
            g_array_append_val(steps, step);
        previous = step;
    }
    return steps;
}

static bool searches(const SgdRun *run) {
    return settings_is(run->trial->settings, "c", "search");
}

/* Gives each run that searches the c with the least f after a tenth of the steps. */
static bool search_constants(GArray *runs, double *seconds, const SgdProblem *problem, size_t steps,
                             GError **error) {
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(SgdRun));
    for (guint k = 0; k < runs->len; k++)
        for (int i = 0; i < CANDIDATES && searches(&g_array_index(runs, SgdRun, k)); i++) {
            SgdRun candidate = g_array_index(runs, SgdRun, k);
            candidate.setting.schedule.c *= pow(10, (i + LOWEST_HALF_DECADE) / 2.0);
            g_array_append_val(candidates, candidate);
        }
    if (candidates->len == 0)
        return true;
    g_autoptr(GArray) end = g_array_new(false, false, sizeof(size_t));
    g_array_append_vals(end, &(size_t){MAX(steps / 10, 1)}, 1);
    g_auto(SgdCurves) curves = {0};
    if (!run_sgd(&curves, problem, candidates, end, error))
        return false;
    *seconds = CANDIDATES * curves.seconds[0];
    for (guint k = 0, first = 0; k < runs->len; k++) {
        if (!searches(&g_array_index(runs, SgdRun, k)))
            continue;
        size_t best = first + psd_argmin(curves.excess + first, CANDIDATES);
        g_array_index(runs, SgdRun, k) = g_array_index(candidates, SgdRun, best);
        first += CANDIDATES;
    }
    return true;
}

/* Of log excess against log step, by least squares. */
static void add_slope(Outcome *outcome, const double *excess, size_t stride,
                      const GArray *checkpoints, double decades) {
    const size_t *steps = &g_array_index(checkpoints, size_t, 0);
    g_autofree double *points = g_new(double, 2 * (size_t)checkpoints->len);
    double from = log((double)steps[checkpoints->len - 1]) - decades * G_LN10 - 1e-9;
    size_t count = 0;
    for (guint c = 0; c < checkpoints->len; c++) {
        points[2 * count] = log((double)steps[c]);
        points[2 * count + 1] = log(excess[c * stride]);
        count += points[2 * count] >= from && isfinite(points[2 * count + 1]);
    }
    if (count < 3)
        return;
    double slope = NAN, unused[5];
    gsl_fit_linear(points, 2, points + 1, 2, count, unused, &slope, unused + 1, unused + 2,
                   unused + 3, unused + 4);
    outcome_add_metric(outcome, "slope", slope);
}

static void report(Outcome *outcome, const SgdRun *run, const SgdProblem *problem,
                   const double *excess, size_t stride, const double *seconds,
                   const GArray *checkpoints) {
    guint last = checkpoints->len - 1;
    for (guint c = 0; c <= last; c++)
        if (isfinite(excess[c * stride]))
            outcome_add_curve_point(outcome, "excess", g_array_index(checkpoints, size_t, c),
                                    seconds[c], excess[c * stride]);
    outcome_add_metric(outcome, "excess", excess[last * stride]);
    outcome_add_metric(outcome, "seconds", seconds[last]);
    outcome_add_metric(outcome, "iterations", (double)g_array_index(checkpoints, size_t, last));
    add_slope(outcome, excess, stride, checkpoints, settings_real(run->trial->problem, "decades"));
    if (excess[last * stride] > problem->blown_up)
        outcome->status = TRIAL_DIVERGED;
    if (searches(run))
        outcome_add_metric(outcome, "tuned_c", run->setting.schedule.c);
    if (!problem->has_minimiser) {
        outcome_add_remark(outcome,
                           "the classes can be parted, so f has no minimiser; 'l2' gives it one");
        return;
    }
    add_guaranteed_slope(outcome, problem, run->setting);
    /* They are the same for every repeat. */
    if (run->trial->repeat == 1)
        add_theorem_curves(outcome, problem, run->setting, checkpoints);
}

static bool run_together(const Trial *trials, Outcome *outcomes, size_t count, GError **error) {
    cache_trim(trial_cache());
    const SgdProblem *problem = sgd_problem(trials, error);
    if (!problem)
        return false;
    size_t steps = sgd_step_count(trials);
    g_autoptr(GArray) checkpoints =
        log_spaced_steps(steps, settings_size(trials->problem, "per_decade"));
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(SgdRun));
    double curvature = problem->constants.mean_smoothness;
    for (size_t k = 0; k < count; k++) {
        SgdRun run = {&trials[k],
                      read_sgd_setting(trials[k].settings, curvature > 0 ? 1 / curvature : 1,
                                       problem->samples.count)};
        g_array_append_val(runs, run);
    }
    double search_seconds = 0;
    g_auto(SgdCurves) curves = {0};
    if (!search_constants(runs, &search_seconds, problem, steps, error) ||
        !run_sgd(&curves, problem, runs, checkpoints, error))
        return false;
    for (size_t k = 0; k < count; k++) {
        const SgdRun *run = &g_array_index(runs, SgdRun, k);
        report(&outcomes[k], run, problem, curves.excess + k, count, curves.seconds, checkpoints);
        if (searches(run))
            outcome_add_metric(&outcomes[k], "tuning_seconds", search_seconds);
    }
    return true;
}

const Kind sgd_kind = {
    .name = "sgd",
    .summary = "minimise a convex function by stochastic gradients, and follow f - f*",
    .label_type = sgd_label_type,
    .groups = {{"data", .params = source_params},
               {"data", .params = sgd_problem_params},
               {"data", .params = gaussian_params},
               {"score", .params = score_params}},
    .metrics = {"excess", "iterations", "seconds"},
    .extra_metrics = {"slope", "guaranteed_slope", "tuned_c", "tuning_seconds", "theorem1",
                      "theorem2", "theorem3"},
    .check = check_sgd_problem,
    .run_together = run_together,
};
