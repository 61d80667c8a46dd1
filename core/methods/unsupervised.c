/* Methods that use no labels. */
#include "methods/method.h"
#include "methods/schedule.h"

const Method euclidean_method = {
    .name = "euclidean",
    .summary = "W = I: learns nothing",
    .kinds = "metric",
    .input = INPUT_NONE,
    .rank = RANK_NONE,
};

const Method pca_method = {
    .name = "pca",
    .summary = "the top principal directions",
    .kinds = "metric",
    .input = INPUT_NONE,
};

const Method kpca_method = {
    .name = "kpca",
    .summary = "kernel PCA: the given kernel's best approximation of that rank",
    .kinds = "kernel",
    .input = INPUT_NONE,
};

static const Param oja_params[] = {
    {"epochs", PARAM_INTEGER, "10", .help = "passes over the points", .min = 1, .max = 1e9},
    {"c", PARAM_REAL, "4", .help = "the first step, over the points' total variance",
     .min = DBL_MIN, .max = INFINITY},
    {0},
};

static bool fit_oja(const Task *task, Solution *solution, GError **error) {
    const psdlab_observations *data = &task->observations;
    psdlab_tracking_options options = {read_schedule(task->settings, (double)data->point_count),
                                       settings_size(task->settings, "epochs"), task->random};
    solution->report =
        (psdlab_fit_report){.ending = PSDLAB_EXHAUSTED, .iterations = options.epochs};
    return library_ok(psdlab_track_subspace(data->inputs, data->point_count, data->dim, &options,
                                            solution->rank, solution->factor),
                      error);
}

const Method oja_method = {
    .name = "oja",
    .summary = "Oja's online tracking of the principal subspace",
    .kinds = "metric",
    .input = INPUT_POINTS,
    .tables = {oja_params, decay_params},
    .fit = fit_oja,
};
