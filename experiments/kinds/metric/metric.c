/* Kind `metric`: learn a Mahalanobis distance from pairs of training points, and score it by the
 * error of nearest neighbours on the test points. */
#include "kinds/fitting.h"
#include "kinds/kind.h"
#include "kinds/metric/class_shapes.h"
#include "kinds/synthetic.h"
#include "model/score.h"

static const Param data_params[] = {
    {"scale", PARAM_WORD, "standard", .help = "of each feature, learned on the training rows",
     .words = SCALING_WORDS, .when = "source!=synthetic"},
    {0},
};

static const Param score_params[] = {
    {"neighbours", PARAM_INTEGER, "5", .help = "the k of kNN", .min = 1, .max = 1e4},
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

static bool draw_test_rows(const Trial *trial, const Fold *fold, const Model *model,
                           Outcome *outcome, GError **error) {
    if (trial->repeat > 1 || fold->index > 0 || !settings_is(trial->problem, "shapes", "yes"))
        return true;
    g_autofree double *embedded = model_embedding(model, fold->test, error);
    if (embedded)
        add_class_shapes(outcome, trial, embedded, fold->test->classes, fold->test->count,
                         model->rank);
    return embedded != NULL;
}

static Fold *draw_synthetic(const Trial *trial, GError **error) {
    return draw_classes(trial, settings_size(trial->problem, "train"),
                        settings_size(trial->problem, "test"), error);
}

static bool run(const Trial *trial, Outcome *outcome, GError **error) {
    Fitting fitting = {trial, &metric_learner, outcome, .add_curve_points = add_curve_points};
    return cross_validate(&fitting, (Validation){"error", draw_synthetic, draw_test_rows}, error);
}

static bool check(const Trial *trial, GError **error) {
    const Settings *problem = trial->problem;
    const char *source = settings_text(problem, "source");
    const char *origin = settings_origin(problem, "source", trial->origin);
    if (!check_folds(trial, error) || !check_synthetic_rank(trial, error))
        return false;
    if (trial->dataset && trial->dataset->class_names->len < 2)
        return fail_input(error, "%s: %s has one class only", origin, source);
    size_t neighbours = settings_size(problem, "neighbours");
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
    .metrics = {"error", "iterations", "seconds"},
    .extra_metrics = {"converged", "memory", "passes", "tuning_seconds", "identical_pairs",
                      "tuned_rank"},
    .shapes = {"class"},
    .learner = &metric_learner,
    .shape = training_shape,
    .check = check,
    .run = run,
};
