/* Meyer et al.'s methods: one set of solvers, and a method for each geometry. */
#include "methods/method.h"

#include <float.h>
#include <math.h>

static const Param solver_params[] = {
    {"solver", PARAM_WORD, "batch", .help = "Armijo descent, stochastic steps, or L-BFGS",
     .words = "batch|online|lbfgs"},
    {"tol", PARAM_REAL, "1e-5", .help = "stop when the cost or the factor changes by this fraction",
     .min = 0, .max = 1, .when = "solver!=online"},
    {"max_iterations", PARAM_INTEGER, "10000", .help = "the most iterations", .min = 0, .max = 1e9,
     .when = "solver!=online"},
    {"rules", PARAM_WORD, "unit-free",
     .help = "'paper' caps a step at length 100 and also stops at cost <= tol",
     .words = "unit-free|paper", .when = "solver=batch"},
    {"batch_size", PARAM_INTEGER, "32", .help = "observations to a step", .min = 1, .max = 1e9,
     .when = "solver=online"},
    {"epochs", PARAM_INTEGER, "10", .help = "passes over the observations", .min = 1, .max = 1e9,
     .when = "solver=online"},
    {"c", PARAM_REAL, "search", .help = "the first step, over the mean gradient norm at the start",
     .min = DBL_MIN, .max = INFINITY, .words = "search", .when = "solver=online"},
    {"search_size", PARAM_INTEGER, "auto",
     .help = "observations on which the search tries each step; auto is 512 mini-batches", .min = 1,
     .max = 1e9, .words = "auto", .when = "c=search"},
    {"alpha", PARAM_REAL, "0.5", .help = "step n is c n^-alpha", .min = 0, .max = 1,
     .when = "c!=search"},
    {"t0", PARAM_REAL, NULL, .help = "delays the decay: the step is c (1 + epochs/t0)^-alpha",
     .min = DBL_MIN, .max = INFINITY, .when = "c!=search"},
    {0},
};

static const Param polar_params[] = {
    {"lambda", PARAM_REAL, "0.5", .help = "0 freezes the subspace, 1 moves the subspace alone",
     .min = 0, .max = 1},
    {0},
};

static void read_online_options(psdlab_fit_options *options, const Task *task) {
    const Settings *settings = task->settings;
    options->solver = PSDLAB_ONLINE;
    options->batch_size = settings_size(settings, "batch_size");
    options->epochs = settings_size(settings, "epochs");
    if (settings_is(settings, "c", "search")) {
        options->step_choice = PSDLAB_STEP_SEARCH;
        options->search_size = settings_size_or(settings, "search_size", 0);
        return;
    }
    double steps_per_epoch =
        fmax(1, (double)task->observations.count / (double)options->batch_size);
    options->step_choice = PSDLAB_STEP_GIVEN;
    options->schedule = (psdlab_schedule){
        .c = settings_real(settings, "c"),
        .alpha = settings_real(settings, "alpha"),
        .delay =
            settings_find(settings, "t0") ? settings_real(settings, "t0") * steps_per_epoch : 1,
    };
}

static psdlab_status fit_on(psdlab_geometry geometry, const Task *task, double *factor,
                            psdlab_fit_report *report) {
    const Settings *settings = task->settings;
    psdlab_fit_options options = psdlab_fit_defaults();
    options.geometry = geometry;
    options.lambda = settings_real_or(settings, "lambda", options.lambda);
    options.monitor = task->monitor;
    options.random = task->random;
    if (settings_is(settings, "solver", "online")) {
        read_online_options(&options, task);
    } else {
        options.solver = settings_is(settings, "solver", "lbfgs") ? PSDLAB_LBFGS : PSDLAB_BATCH;
        options.tolerance = settings_real(settings, "tol");
        options.max_iterations = settings_size(settings, "max_iterations");
        options.paper_rules = settings_is(settings, "rules", "paper");
    }
    return psdlab_fit(&task->observations, &options, task->rank, factor, report);
}

static psdlab_status fit_flat(const Task *task, double *factor, psdlab_fit_report *report) {
    return fit_on(PSDLAB_FLAT, task, factor, report);
}

static psdlab_status fit_polar(const Task *task, double *factor, psdlab_fit_report *report) {
    return fit_on(PSDLAB_POLAR, task, factor, report);
}

const Method flat_method = {
    .name = "flat",
    .summary = "gradient descent on the factor of W = G G'",
    .colour = "#0072b2",
    .kinds = "regression|metric",
    .tables = {solver_params},
    .fit = fit_flat,
};

const Method polar_method = {
    .name = "polar",
    .summary = "gradient descent on the subspace and the shape of W = U B U'",
    .colour = "#d55e00",
    .kinds = "regression|metric",
    .tables = {polar_params, solver_params},
    .fit = fit_polar,
};
