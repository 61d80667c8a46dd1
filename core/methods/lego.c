#include "methods/epochs.h"

#include <float.h>
#include <math.h>

static const Param params[] = {
    {"eta", PARAM_REAL, "auto", .help = "the step size; auto follows the data's scale",
     .min = DBL_MIN, .max = INFINITY, .words = "auto"},
    {0},
};

static psdlab_status fit(const Task *task, double *factor, psdlab_fit_report *report) {
    psdlab_epoch_options options = epoch_options(task);
    return psdlab_lego(&task->observations, settings_real_or(task->settings, "eta", PSDLAB_AUTO),
                       &options, task->rank, factor, report);
}

const Method lego_method = {
    .name = "lego",
    .summary = "online LogDet-regularised steps on violated pairs",
    .colour = "#cc79a7",
    .kinds = "metric",
    .tables = {params, epoch_params},
    .fit = fit,
};
