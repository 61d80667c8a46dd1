#include "methods/method.h"

#include <float.h>

static const Param params[] = {
    {"targets", PARAM_INTEGER, "3", .help = "neighbours of its own class that each point pulls in",
     .min = 1, .max = 1e4},
    {"mu", PARAM_REAL, "0.5", .help = "the weight of pushing other classes out", .min = DBL_MIN,
     .max = 1},
    {"tol", PARAM_REAL, "1e-4", .help = "stop when the cost or the factor changes by this fraction",
     .min = 0, .max = 1},
    {"max_iterations", PARAM_INTEGER, "200", .help = "the most iterations", .min = 0, .max = 1e9},
    {"rows", PARAM_INTEGER, "all", .help = "the most training rows that it learns from", .min = 2,
     .max = 1e9, .words = "all"},
    {0},
};

static bool fit(const Task *task, Solution *solution, GError **error) {
    psdlab_lmnn_options options = {
        .targets = settings_size(task->settings, "targets"),
        .mu = settings_real(task->settings, "mu"),
        .tolerance = settings_real(task->settings, "tol"),
        .max_iterations = settings_size(task->settings, "max_iterations"),
        .monitor = task->monitor,
    };
    /* Training rows come in a random order. */
    psdlab_observations points = task->observations;
    points.point_count =
        MIN(points.point_count, settings_size_or(task->settings, "rows", points.point_count));
    if (points.point_count < task->rows->count)
        g_snprintf(solution->remarks, sizeof solution->remarks, "learned from %zu random rows",
                   points.point_count);
    return library_ok(psdlab_lmnn(&points, task->rows->classes, &options, solution->rank,
                                  solution->factor, &solution->report),
                      error);
}

const Method lmnn_method = {
    .name = "lmnn",
    .summary = "pulls in each point's nearest classmates and keeps other classes a margin beyond",
    .kinds = "metric",
    .tables = {params},
    .input = INPUT_CLASSES,
    .fit = fit,
};
