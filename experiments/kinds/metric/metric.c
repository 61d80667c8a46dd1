/* Kind `metric`: learn a Mahalanobis distance from pairs of training points, and score it by the
 * error of nearest neighbours on the test points. */
#include "kinds/fitting.h"
#include "kinds/kind.h"
#include "kinds/metric/class_shapes.h"
#include "kinds/synthetic.h"
#include "model/confusion.h"
#include "model/predict.h"
#include "model/score.h"

static const Param data_params[] = {
    {"scale", PARAM_WORD, "robust", .help = "of each feature, learned on the training rows",
     .words = SCALING_WORDS, .when = "source!=synthetic"},
    {0},
};

static const Param score_params[] = {
    {"vote", PARAM_WORD, "majority", .help = "of the neighbours: all alike, or by their distances",
     .words = "majority|weighted"},
    {"neighbours", PARAM_INTEGER, "5", .help = "the k of kNN", .min = 1, .max = 1e4,
     .when = "vote=majority"},
    {"recall_at", PARAM_INTEGER, NULL,
     .help = "the k of recall@k among the test rows, which is recorded with MAP@R", .min = 1,
     .max = 1e9},
    {"shapes", PARAM_WORD, "no", .help = "record the first fold's test rows in two dimensions",
     .words = "no|yes"},
    {"curve", PARAM_WORD, "none", .help = "the steps at which the first fold's error is recorded",
     .words = CURVE_WORDS},
    {0},
};

static void add_curve_points(const Trial *trial G_GNUC_UNUSED, const Fold *fold, const Model *model,
                             size_t step, double seconds, Outcome *outcome) {
    double mistakes = NAN;
    model_loss(model, fold->test, &mistakes, NULL);
    outcome_add_curve_point(outcome, "error", step, seconds, mistakes / (double)fold->test->count);
}

static void add_fold_score(const Trial *trial, const Fold *fold, const char *metric, double value,
                           Outcome *outcome) {
    if (trial->dataset)
        outcome_add_fold_score(outcome, metric, fold->index + 1, value, fold->test->count,
                               fold->train->count);
}

/* The trial's value is the mean over its folds. */
static void add_score(const Trial *trial, const Fold *fold, const char *metric, double value,
                      Outcome *outcome) {
    outcome_add_metric(outcome, metric, value / (double)fold_count(trial));
    add_fold_score(trial, fold, metric, value, outcome);
}

static bool score_retrieval(const Trial *trial, const Fold *fold, const double *z, size_t rank,
                            Outcome *outcome, GError **error) {
    const Rows *test = fold->test;
    double recall = NAN, precision = NAN;
    /* Where the groups are the classes, a row must be free to retrieve its own group. */
    const uint32_t *groups[] = {test->groups, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(groups) && isnan(recall); i++)
        if (!library_ok(psdlab_retrieval(z, test->classes, groups[i], test->count, rank,
                                         settings_size(trial->problem, "recall_at"), &recall,
                                         &precision),
                        error))
            return false;
    if (isnan(recall))
        return fail_work(error, "no two test rows are of one class, so none can be retrieved");
    add_score(trial, fold, "recall_at_k", recall, outcome);
    add_score(trial, fold, "map_at_r", precision, outcome);
    return true;
}

static bool score(const Fitting *fitting, const Model *model, double *mistakes, GError **error) {
    const Trial *trial = fitting->trial;
    const Fold *fold = fitting->fold;
    Outcome *outcome = fitting->outcome;
    const Rows *test = fold->test;
    g_autofree double *z = model_embedding(model, test, error);
    g_autofree uint32_t *predicted = g_new(uint32_t, test->count);
    if (!z || !model_classify(model, z, test->count, predicted, error))
        return false;
    g_autofree ClassCounts *counts = g_new0(ClassCounts, test->class_count);
    *mistakes = 0;
    for (size_t i = 0; i < test->count; i++) {
        count_prediction(counts, test->classes[i], predicted[i]);
        count_prediction(fitting->totals, test->classes[i], predicted[i]);
        *mistakes += predicted[i] != test->classes[i];
    }
    add_fold_score(trial, fold, "balanced_error", 1 - balanced_accuracy(counts, test->class_count),
                   outcome);
    add_fold_score(trial, fold, "macro_f1", macro_f1(counts, test->class_count), outcome);
    if (trial->repeat == 1 && fold->index == 0 && settings_is(trial->problem, "shapes", "yes"))
        add_class_shapes(outcome, trial, z, test->classes, test->count, model->rank);
    return !settings_find(trial->problem, "recall_at") ||
           score_retrieval(trial, fold, z, model->rank, outcome, error);
}

static Fold *draw_synthetic(const Trial *trial, GError **error) {
    return draw_classes(trial, settings_size(trial->problem, "train"),
                        settings_size(trial->problem, "test"), error);
}

/* The folds' predictions are pooled, since a rare class is missing from some folds. */
static bool run(const Trial *trial, Outcome *outcome, GError **error) {
    size_t classes = training_shape(trial).class_count;
    g_autofree ClassCounts *counts = g_new0(ClassCounts, classes);
    Fitting fitting = {trial, &metric_learner, outcome, add_curve_points, .totals = counts};
    if (!cross_validate(&fitting, (Validation){"error", draw_synthetic, score}, error))
        return false;
    if (outcome->status == TRIAL_OK) {
        outcome_add_metric(outcome, "balanced_error", 1 - balanced_accuracy(counts, classes));
        outcome_add_metric(outcome, "macro_f1", macro_f1(counts, classes));
    }
    return true;
}

static bool check(const Trial *trial, GError **error) {
    const Settings *problem = trial->problem;
    const char *source = settings_text(problem, "source");
    const char *origin = settings_origin(problem, "source", trial->origin);
    if (!check_folds(trial, error) || !check_synthetic_rank(trial, error))
        return false;
    if (trial->dataset && trial->dataset->class_names->len < 2)
        return fail_input(error, "%s: %s has one class only", origin, source);
    size_t neighbours = settings_size_or(problem, "neighbours", 1);
    size_t known = rows_when_tuning(trial->settings, training_shape(trial).count);
    return neighbours <= known ||
           fail_input(error, "%s: %s leaves %zu training rows, too few for %zu neighbours",
                      settings_origin(problem, "neighbours", origin), source, known, neighbours);
}

const Kind metric_kind = {
    .name = "metric",
    .summary = "learn a distance from labelled pairs, and score it by kNN",
    .groups = {{"data", .params = source_params},
               {"data", .params = synthetic_params},
               {"data", .params = split_params},
               {"data", .params = synthetic_class_params},
               {"data", .params = data_params},
               {"constraints", .params = pair_params},
               {"constraints", .params = bound_params},
               {"score", .params = score_params},
               {"score", .params = memory_params}},
    .metrics = {"error", "balanced_error", "macro_f1", "iterations", "seconds"},
    .extra_metrics = {"recall_at_k", "map_at_r", "converged", "memory", "passes", "tuning_seconds",
                      "identical_pairs", "tuned_rank"},
    .shapes = {"class"},
    .learner = &metric_learner,
    .shape = training_shape,
    .check = check,
    .run = run,
};
