#include "methods/epochs.h"

#include <math.h>

static const Param params[] = {
    {"gamma", PARAM_REAL, "auto", .help = "damps the steps; auto grows with their number", .min = 0,
     .max = INFINITY, .words = "auto"},
    {"pairs", PARAM_INTEGER, NULL, .help = "its own, in place of those of [constraints]", .min = 0,
     .max = 1e9, .words = "auto|paper"},
    {0},
};

static bool fit(const Task *task, Solution *solution, GError **error) {
    psdlab_epoch_options options = epoch_options(task);
    return library_ok(psdlab_pola(&task->observations,
                                  settings_real_or(task->settings, "gamma", PSDLAB_AUTO), &options,
                                  solution->rank, solution->factor, &solution->report),
                      error);
}

const Method pola_method = {
    .name = "pola",
    .summary = "online projections that part similar from dissimilar pairs by a margin",
    .kinds = "metric",
    .tables = {params, epoch_params},
    .fit = fit,
};
