/* Methods that use no labels. Those without a `fit` are their start. */
#include "methods/method.h"
#include "methods/schedule.h"

const Method euclidean_method = {
    .name = "euclidean",
    .summary = "W = I: learns nothing",
    .colour = "#777777",
    .kinds = "metric",
    .is_identity = true,
};

const Method pca_method = {
    .name = "pca",
    .summary = "the top principal directions",
    .colour = "#000000",
    .kinds = "metric",
};

const Method kpca_method = {
    .name = "kpca",
    .summary = "kernel PCA: the given kernel's best approximation of that rank",
    .colour = "#000000",
    .kinds = "kernel",
};

static const Param oja_params[] = {
    {"epochs", PARAM_INTEGER, "10", .help = "passes over the points", .min = 1, .max = 1e9},
    {"c", PARAM_REAL, "4", .help = "the first step, over the points' total variance",
     .min = DBL_MIN, .max = INFINITY},
    {0},
};

static psdlab_status fit_oja(const Task *task, double *factor, psdlab_fit_report *report) {
    const psdlab_observations *data = &task->observations;
    psdlab_tracking_options options = {read_schedule(task->settings, (double)data->point_count),
                                       settings_size(task->settings, "epochs"), task->random};
    *report = (psdlab_fit_report){.ending = PSDLAB_EXHAUSTED, .iterations = options.epochs};
    return psdlab_track_subspace(data->inputs, data->point_count, data->dim, &options, task->rank,
                                 factor);
}

const Method oja_method = {
    .name = "oja",
    .summary = "Oja's online tracking of the principal subspace",
    .colour = "#999933",
    .kinds = "metric",
    .tables = {oja_params, decay_params},
    .fit = fit_oja,
};
