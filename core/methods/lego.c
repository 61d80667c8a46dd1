#include "methods/epochs.h"

#include <float.h>
#include <math.h>

static const Param params[] = {
    {"eta", PARAM_REAL, "auto", .help = "the step size; auto follows the data's scale",
     .min = DBL_MIN, .max = INFINITY, .words = "auto"},
    {0},
};

static bool fit(const Task *task, Solution *solution, GError **error) {
    psdlab_epoch_options options = epoch_options(task);
    return library_ok(psdlab_lego(&task->observations,
                                  settings_real_or(task->settings, "eta", PSDLAB_AUTO), &options,
                                  solution->rank, solution->factor, &solution->report),
                      error);
}

const Method lego_method = {
    .name = "lego",
    .summary = "online LogDet-regularised steps on violated pairs",
    .kinds = "metric",
    .tables = {params, epoch_params},
    .fit = fit,
};
