/* Kind `regression`: learn W from targets y ≈ xᵀWx. */
#include "kinds/fitting.h"
#include "kinds/kind.h"
#include "kinds/regression/subspace_shapes.h"
#include "kinds/synthetic.h"
#include "model/score.h"

static const Param data_params[] = {
    {"scale", PARAM_WORD, "rms",
     .help = "of each feature; centring would change which y the model fits",
     .words = SCALING_WORDS, .when = "source!=synthetic"},
    {0},
};

static const Param score_params[] = {
    {"curve", PARAM_WORD, "log", .help = "the steps at which errors are recorded",
     .words = CURVE_WORDS},
    {"gradient", PARAM_WORD, "no", .help = "record the norm of the training cost's last gradient",
     .words = "no|yes"},
    {"shapes", PARAM_WORD, "no", .help = "record the learned plane and ellipse; needs rank 2",
     .words = "no|yes"},
    {0},
};

static double mean_squared_error(const Model *model, const Rows *rows) {
    double sum = NAN;
    model_loss(model, rows, &sum, NULL);
    return sum / (double)rows->count;
}

static void add_curve_points(const Trial *trial G_GNUC_UNUSED, const Fold *fold, const Model *model,
                             size_t step, double seconds, Outcome *outcome) {
    outcome_add_curve_point(outcome, "train_mse", step, seconds,
                            mean_squared_error(model, fold->train));
    outcome_add_curve_point(outcome, "test_mse", step, seconds,
                            mean_squared_error(model, fold->test));
}

/* Of the training cost, with respect to G. */
static double gradient_norm(const Model *model, const Rows *inputs) {
    size_t size = inputs->dim * model->rank;
    g_autofree double *gradient = g_new0(double, size);
    double cost = NAN, norm = 0;
    psdlab_observations observed = quadratic_observations(inputs);
    psdlab_cost(&observed, model->rank, model->factor, &cost, gradient);
    for (size_t i = 0; i < size; i++)
        norm = hypot(norm, gradient[i]);
    return norm;
}

static bool score(const Fitting *fitting, const Model *model, double *loss, GError **error) {
    const Trial *trial = fitting->trial;
    const Fold *fold = fitting->fold;
    Outcome *outcome = fitting->outcome;
    double folds = (double)fold_count(trial);
    outcome_add_metric(outcome, "train_mse", mean_squared_error(model, fold->train) / folds);
    Model truth = {MODEL_QUADRATIC, .dim = model->dim, .rank = fold->truth_rank,
                   .factor = fold->truth};
    if (fold->truth)
        outcome_add_metric(outcome, "noise_floor", mean_squared_error(&truth, fold->test));
    bool has_gradient = settings_is(trial->problem, "gradient", "yes");
    bool has_shapes = fold->index == 0 && settings_is(trial->problem, "shapes", "yes");
    g_autoptr(Rows) inputs = NULL;
    if ((has_gradient || has_shapes) && !(inputs = model_inputs(model, fold->train, error)))
        return false;
    if (has_gradient)
        outcome_add_metric(outcome, "gradient_norm", gradient_norm(model, inputs) / folds);
    if (has_shapes)
        add_subspace_shapes(outcome, fold, inputs, model->factor);
    return model_loss(model, fold->test, loss, error);
}

static bool run(const Trial *trial, Outcome *outcome, GError **error) {
    Fitting fitting = {trial, &regression_learner, outcome, .add_curve_points = add_curve_points};
    return cross_validate(&fitting, (Validation){"test_mse", draw_regression, score}, error);
}

static bool check(const Trial *trial, GError **error) {
    if (!check_folds(trial, error) || !check_synthetic_rank(trial, error))
        return false;
    Rows shape = training_shape(trial);
    g_autoptr(GArray) spectrum = settings_numbers(trial->problem, "spectrum");
    if (spectrum->len > shape.dim)
        return fail_input(error, "%s: the spectrum has %u values, and dim is only %zu",
                          settings_origin(trial->problem, "spectrum", ""), spectrum->len,
                          shape.dim);
    Estimator estimator = trial_estimator(trial, &regression_learner);
    size_t rank = estimator_rank(&estimator, &shape);
    if (settings_is(trial->problem, "shapes", "yes") && rank != 2)
        return fail_input(error, "%s: shapes need a model of rank 2, not %zu",
                          settings_origin(trial->problem, "shapes", ""), rank);
    double rows = (double)shape.stored, dim = (double)shape.dim;
    return !settings_is(trial->problem, "rotate", "yes") ||
           check_memory(trial, (2 * rows + dim) * dim, error);
}

static LabelType label_type(const Settings *problem) {
    (void)problem;
    return LABEL_NUMBER;
}

const Kind regression_kind = {
    .name = "regression",
    .summary = "learn a PSD matrix W of fixed rank from targets y = x'Wx",
    .label_type = label_type,
    .groups = {{"data", .params = source_params},
               {"data", .params = synthetic_params},
               {"data", .params = split_params},
               {"data", .params = synthetic_regression_params},
               {"data", .params = data_params},
               {"score", .params = score_params},
               {"score", .params = memory_params}},
    .metrics = {"test_mse", "train_mse", "iterations", "seconds"},
    .extra_metrics = {"converged", "memory", "passes", "tuning_seconds", "noise_floor",
                      "gradient_norm"},
    .shapes = {"data", "span", "true-span", "projection", "ellipse"},
    .learner = &regression_learner,
    .shape = training_shape,
    .check = check,
    .run = run,
};
