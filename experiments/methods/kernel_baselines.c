/* Baselines that work on the whole given kernel, and ignore the start. */
#include "methods/method.h"

#include <float.h>
#include <math.h>

static const Param graph_params[] = {
    {"links", PARAM_INTEGER, "5", .help = "nearest neighbours of each point in the graph", .min = 1,
     .max = 1e4},
    {0},
};

static const Param ksr_params[] = {
    {"ridge", PARAM_REAL, "0.01", .help = "added to the kernel's diagonal in the regression",
     .min = DBL_MIN, .max = INFINITY},
    {0},
};

static psdlab_status fit_ksr(const Task *task, double *factor, psdlab_fit_report *report) {
    psdlab_ksr_options options = {settings_size(task->settings, "links"),
                                  settings_real(task->settings, "ridge")};
    /* Below the kernel's rounding errors, a ridge would not make it positive definite. */
    size_t n = task->observations.dim;
    for (size_t i = 0; i < n; i++)
        options.ridge = fmax(options.ridge, 1e-9 * task->kernel[i * n + i]);
    report->ending = PSDLAB_CONVERGED;
    return psdlab_ksr(task->kernel, &task->observations, &options, task->rank, factor);
}

const Method ksr_method = {
    .name = "ksr",
    .summary = "kernel spectral regression (Cai, He and Han)",
    .colour = "#882255",
    .kinds = "kernel",
    .tables = {graph_params, ksr_params},
    .needs_kernel = true,
    .fit = fit_ksr,
};

static const Param mvu_params[] = {
    {"tol", PARAM_REAL, "1e-3", .help = "relative error allowed in the neighbours' distances",
     .min = 0, .max = 1},
    {"max_iterations", PARAM_INTEGER, "5000", .help = "the most iterations", .min = 0, .max = 1e9},
    {0},
};

static psdlab_status fit_mvu(const Task *task, double *factor, psdlab_fit_report *report) {
    psdlab_mvu_options options = {settings_size(task->settings, "links"),
                                  settings_real(task->settings, "tol"),
                                  settings_size(task->settings, "max_iterations")};
    return psdlab_mvu(task->kernel, task->observations.dim, &options, task->rank, factor, report);
}

const Method mvu_method = {
    .name = "mvu",
    .summary = "maximum variance unfolding (Weinberger, Sha and Saul); uses no labels",
    .colour = "#785ef0",
    .kinds = "kernel",
    .tables = {graph_params, mvu_params},
    .needs_kernel = true,
    .nests_ranks = true,
    .fit = fit_mvu,
};
