#include "methods/method.h"

static bool fit(const Task *task, Solution *solution, GError **error) {
    const Rows *rows = task->rows;
    psdlab_samples samples = {rows->count, rows->dim,        rows->values,
                              NULL,        rows->row_starts, rows->columns};
    psdlab_auto_options options = {solution->rank, task->random, rows->groups};
    psdlab_auto_metric metric;
    psdlab_status status = rows->pair_count
                               ? psdlab_auto_pairs(&samples, rows->pairs, rows->relations,
                                                   rows->pair_count, &options, &metric)
                               : psdlab_auto(&samples, rows->classes, &options, &metric);
    if (!library_ok(status, error))
        return false;
    solution->rank = metric.rank;
    solution->factor = metric.factor;
    solution->report.iterations = metric.steps;
    g_strlcpy(solution->remarks, metric.choices, sizeof solution->remarks);
    return true;
}

const Method auto_method = {
    .name = "auto",
    .summary = "averaged flat steps on an NCA loss; chooses its own scaling and rank",
    .kinds = "metric",
    .input = INPUT_RAW,
    .rank = RANK_CHOSEN,
    .fit = fit,
};
