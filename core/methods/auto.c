#include "methods/method.h"

static psdlab_status fit(const Task *task, psdlab_auto_metric *metric) {
    psdlab_auto_options options = {task->rank, task->random};
    return psdlab_auto(&task->rows, task->classes, &options, metric);
}

const Method auto_method = {
    .name = "auto",
    .summary = "averaged flat steps on soft neighbours; chooses its own scaling and rank",
    .colour = "#ee3377",
    .kinds = "metric",
    .fit_unaided = fit,
};
