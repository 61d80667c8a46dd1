/* Bregman projections: ITML on a metric, and LogDet-KL on a kernel. */
#include "methods/method.h"

#include <float.h>
#include <math.h>

#define GAMMA(fallback)                                                                            \
    {                                                                                              \
        "gamma", PARAM_REAL, fallback,                                                             \
            .help = "the price of moving a bound; 'none' allows no slack", .min = DBL_MIN,         \
            .max = INFINITY, .words = "none"                                                       \
    }

static const Param itml_params[] = {GAMMA("1"), {0}};
static const Param logdet_kl_params[] = {GAMMA("none"), {0}};

static const Param sweep_params[] = {
    {"tol", PARAM_REAL, "1e-3", .help = "stop when the dual variables change by this fraction",
     .min = 0, .max = 1},
    {"max_iterations", PARAM_INTEGER, "50", .help = "the most sweeps over the pairs", .min = 0,
     .max = 1e9},
    {0},
};

static bool fit(const Task *task, Solution *solution, GError **error) {
    psdlab_itml_options options = {
        .gamma = settings_real_or(task->settings, "gamma", INFINITY),
        .tolerance = settings_real(task->settings, "tol"),
        .max_sweeps = settings_size(task->settings, "max_iterations"),
        .monitor = task->monitor,
    };
    return library_ok(psdlab_itml(&task->observations, &options, solution->rank, solution->factor,
                                  &solution->report),
                      error);
}

const Method itml_method = {
    .name = "itml",
    .summary = "the metric nearest the start in LogDet divergence, with slack",
    .kinds = "metric",
    .tables = {itml_params, sweep_params},
    .fit = fit,
};

const Method logdet_kl_method = {
    .name = "logdet-kl",
    .summary = "the kernel nearest the start in LogDet divergence",
    .kinds = "kernel",
    .tables = {logdet_kl_params, sweep_params},
    .fit = fit,
};
