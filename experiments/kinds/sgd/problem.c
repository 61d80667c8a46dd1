#include "kinds/sgd/problem.h"

#include "kinds/sgd/samples.h"

#include <float.h>
#include <math.h>

#define ON_ROWS "problem=logistic|least-squares"

const Param sgd_problem_params[] = {
    {"problem", PARAM_WORD, "logistic",
     .help = "a loss on rows of data, or a function of one variable",
     .words = "logistic|least-squares|quadratic|power"},
    {"steps", PARAM_INTEGER, "auto", .help = "of SGD; auto is the number of rows, or else 100,000",
     .min = 1, .max = 1e12, .words = "auto"},
    {"l2", PARAM_REAL, "0", .help = "adds l2 |theta|^2/2", .min = 0, .max = INFINITY},
    {"q", PARAM_INTEGER, "2", .help = "f = |theta|^q on [-1, 1]", .min = 1, .max = 32,
     .when = "problem=power"},
    {"tails", PARAM_WORD, "affine", .help = "how f goes on outside [-1, 1]",
     .words = "affine|quadratic", .when = "problem=power"},
    {"theta0", PARAM_REAL, "1", .help = "the start", .min = -INFINITY, .max = INFINITY,
     .when = "problem=quadratic|power"},
    {"noise", PARAM_REAL, "1", .help = "standard deviation of the gradients' or the targets' noise",
     .min = 0, .max = INFINITY, .when = "source=synthetic & problem!=logistic"},
    {"assumed_noise", PARAM_REAL, NULL, .help = "what the theorems' bounds take the noise to be",
     .min = 0, .max = INFINITY, .when = "problem=quadratic|power"},
    {"dim", PARAM_INTEGER, "10", .help = "features", .min = 1, .max = 1e8,
     .when = "source=synthetic & " ON_ROWS},
    {"train", PARAM_INTEGER, "10000", .help = "rows", .min = 1, .max = 1e9,
     .when = "source=synthetic & " ON_ROWS},
    {"covariance", PARAM_WORD, "wishart", .help = "of the Gaussian rows",
     .words = "wishart|identity", .when = "source=synthetic & " ON_ROWS},
    {"positive", PARAM_TEXT, NULL,
     .help = "the classes that count as +1, if there are more than two",
     .when = "source!=synthetic & problem=logistic"},
    {"scale", PARAM_WORD, "auto", .help = "of each feature; auto is standard, or none if sparse",
     .words = "auto|standard|rms|none", .when = "source!=synthetic"},
    {"intercept", PARAM_WORD, "yes", .help = "add a constant feature", .words = "yes|no",
     .when = "source!=synthetic"},
    {"kernel", PARAM_WORD, "linear", .help = "the space that theta lives in",
     .words = "linear|gaussian", .when = ON_ROWS},
    {0},
};

static bool is_one_variable(const Settings *problem) {
    return settings_is(problem, "problem", "quadratic") || settings_is(problem, "problem", "power");
}

size_t sgd_step_count(const Trial *trial) {
    return settings_size_or(trial->problem, "steps",
                            is_one_variable(trial->problem) ? 100000 : sample_count(trial));
}

bool check_sgd_problem(const Trial *trial, GError **error) {
    if (!is_one_variable(trial->problem))
        return check_samples(trial, error);
    return !trial->dataset ||
           fail_input(error, "%s: a function of one variable takes no data; leave out 'source'",
                      settings_origin(trial->problem, "problem", ""));
}

static psdlab_loss loss_of(const Settings *problem) {
    psdlab_loss loss = {.type = PSDLAB_POWER, .l2 = settings_real(problem, "l2")};
    if (settings_is(problem, "problem", "quadratic")) {
        loss.scale = 0.5;
        loss.power = 2;
        loss.outer_curvature = 1;
    } else if (settings_is(problem, "problem", "power")) {
        loss.scale = 1;
        loss.power = (unsigned)settings_size(problem, "q");
        if (settings_is(problem, "tails", "quadratic"))
            loss.outer_curvature = loss.power * (loss.power - 1);
    } else {
        loss.type = sgd_label_type(problem) == LABEL_CLASS ? PSDLAB_LOGISTIC : PSDLAB_SQUARED;
    }
    return loss;
}

static double *origin_of(const SgdProblem *problem) {
    double *origin = g_new0(double, problem->samples.dim);
    g_ptr_array_add(problem->arrays, origin);
    return origin;
}

static bool solve_in_batch(SgdProblem *problem, GError **error) {
    const psdlab_loss *loss = &problem->loss;
    psdlab_fit_report report;
    double least = NAN;
    problem->optimum = origin_of(problem);
    if (!library_ok(
            psdlab_minimise_risk(loss, &problem->samples, problem->optimum, &least, &report),
            error))
        return false;
    if (report.ending == PSDLAB_EXHAUSTED)
        return fail_work(error,
                         "the batch solver did not find f*; scale the features, or set 'l2'");
    problem->has_minimiser = loss->type != PSDLAB_LOGISTIC || loss->l2 > 0 || least > 1e-9;
    return library_ok(
        psdlab_sample_constants(loss, &problem->samples, problem->optimum, &problem->constants),
        error);
}

static void problem_free(void *problem) {
    g_ptr_array_unref(((SgdProblem *)problem)->arrays);
    g_free(problem);
}

const SgdProblem *sgd_problem(const Trial *trial, GError **error) {
    g_autofree char *key = trial_data_key(trial, true);
    if (cache_find(trial_cache(), key))
        return cache_find(trial_cache(), key);
    SgdProblem *problem = g_new(SgdProblem, 1);
    *problem = (SgdProblem){.loss = loss_of(trial->problem),
                            .samples.dim = 1,
                            .arrays = g_ptr_array_new_with_free_func(g_free)};
    if (is_one_variable(trial->problem)) {
        problem->start = settings_real(trial->problem, "theta0");
        problem->optimum = origin_of(problem);
        problem->has_minimiser = true;
        problem->noise = settings_real(trial->problem, "noise");
        problem->constants = psdlab_power_constants(
            &problem->loss, settings_real_or(trial->problem, "assumed_noise", problem->noise),
            problem->start);
    } else if (!make_samples(&problem->samples, problem->arrays, trial, error) ||
               !solve_in_batch(problem, error)) {
        problem_free(problem);
        return NULL;
    }
    const psdlab_samples *samples = &problem->samples;
    g_autofree double *start = g_new0(double, samples->dim);
    double first = 0;
    start[0] = problem->start;
    psdlab_risk(&problem->loss, samples, start, 1, &first);
    problem->blown_up = 1e6 * (first + problem->constants.variance /
                                           fmax(problem->constants.mean_smoothness, DBL_MIN));
    return cache_keep(trial_cache(), key, problem, problem_free,
                      samples->row_starts ? 2 * samples->row_starts[samples->count]
                                          : samples->count * samples->dim);
}
