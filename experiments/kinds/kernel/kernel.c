/* Kind `kernel`: move a given kernel's points so that pairs of one class come closer and others
 * part. It is transductive: the points that are scored also gave their labels to the pairs. */
#include "kinds/fitting.h"
#include "kinds/kernel/points.h"
#include "kinds/kernel/scores.h"
#include "kinds/kind.h"
#include "kinds/synthetic.h"

static void add_curve_points(const Trial *trial, const Fold *fold, const Model *model, size_t step,
                             double seconds, Outcome *outcome) {
    double nmi = NAN, knn_error = NAN;
    kernel_scores(&nmi, &knn_error, trial, fold->train, model, NULL);
    outcome_add_curve_point(outcome, "nmi", step, seconds, nmi);
    outcome_add_curve_point(outcome, "error", step, seconds, knn_error);
}

static bool run(const Trial *trial, Outcome *outcome, GError **error) {
    cache_trim(trial_cache());
    const Fold *points = kernel_points(trial, error);
    Fitting fitting = {trial, &kernel_learner, outcome, .add_curve_points = add_curve_points};
    g_autoptr(Model) model = points ? fit_fold(&fitting, points, error) : NULL;
    if (!model || outcome->status != TRIAL_OK)
        return model != NULL;
    double nmi = NAN, knn_error = NAN;
    if (!kernel_scores(&nmi, &knn_error, trial, points->train, model, error))
        return false;
    outcome_add_metric(outcome, "nmi", nmi);
    outcome_add_metric(outcome, "error", knn_error);
    report_effort(&fitting);
    return true;
}

static bool check(const Trial *trial, GError **error) {
    if (!check_kernel_data(trial, error))
        return false;
    size_t scored = scored_point_count(trial, kernel_shape(trial).count);
    size_t neighbours = settings_size(trial->problem, "neighbours");
    return neighbours <= scored / 2 ||
           fail_input(error, "%s: half of the %zu scored points are too few for %zu neighbours",
                      settings_origin(trial->problem, "neighbours", trial->origin), scored,
                      neighbours);
}

const Kind kernel_kind = {
    .name = "kernel",
    .summary = "learn a low-rank kernel from labelled pairs, and score it by K-means and kNN",
    .groups = {{"data", .params = source_params},
               {"data", .params = synthetic_params},
               {"data", .params = synthetic_class_params},
               {"data", .params = kernel_data_params},
               {"data", .params = gaussian_params},
               {"constraints", .params = pair_params},
               {"constraints", .params = margin_params},
               {"score", .params = kernel_score_params},
               {"score", .params = memory_params}},
    .metrics = {"nmi", "error", "iterations", "seconds"},
    .extra_metrics = {"converged", "memory", "passes", "tuning_seconds"},
    .learner = &kernel_learner,
    .shape = kernel_shape,
    .check = check,
    .run = run,
};
