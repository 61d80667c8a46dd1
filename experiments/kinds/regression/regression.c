/* Kind `regression`: learn W from targets y ≈ xᵀWx. */
#include "kinds/controls.h"
#include "kinds/memo.h"
#include "kinds/regression/subspace_shapes.h"
#include "kinds/scaling.h"
#include "kinds/start.h"
#include "kinds/synthetic.h"
#include "kinds/tuning.h"

#include <math.h>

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

static const Param method_params[] = {
    {"start", PARAM_WORD, "frame", .help = "the first factor; frame is random and orthonormal",
     .words = "frame|gaussian|pca|identity"},
    {"start_scale", PARAM_WORD, "match",
     .help = "match: scale the start to the size of the targets", .words = "match|keep"},
    {0},
};

typedef struct {
    psdlab_observations train, test;
    size_t rank;
} Problem;

static size_t rank_of(const Trial *trial) {
    FoldShape shape = fold_shape(trial);
    size_t usual = trial->dataset ? MIN(shape.dim, shape.train_rows) : synthetic_rank(trial);
    return model_rank(trial, usual, shape.dim);
}

static char *warning(const Trial *trial) {
    return rank_warning(trial, rank_of(trial));
}

static psdlab_observations observe(const Part *part, size_t dim) {
    return (psdlab_observations){.form = PSDLAB_VECTORS,
                                 .dim = dim,
                                 .count = part->rows,
                                 .inputs = part->features,
                                 .targets = part->targets};
}

static double mean_squared_error(const psdlab_observations *data, size_t rank,
                                 const double *factor) {
    double cost = NAN;
    psdlab_cost(data, rank, factor, &cost, NULL);
    return 2 * cost;
}

/* Of the training cost, with respect to G. */
static double gradient_norm(const Problem *problem, const double *factor) {
    size_t size = problem->train.dim * problem->rank;
    g_autofree double *gradient = g_new0(double, size);
    double cost = NAN, norm = 0;
    psdlab_cost(&problem->train, problem->rank, factor, &cost, gradient);
    for (size_t i = 0; i < size; i++)
        norm = hypot(norm, gradient[i]);
    return norm;
}

static void score_curves(void *context, Outcome *outcome, const double *factor, size_t step,
                         double seconds) {
    const Problem *problem = context;
    outcome_add_curve_point(outcome, "train_mse", step, seconds,
                            mean_squared_error(&problem->train, problem->rank, factor));
    outcome_add_curve_point(outcome, "test_mse", step, seconds,
                            mean_squared_error(&problem->test, problem->rank, factor));
}

/* What brings the start's predictions to the size of the targets. Owned by the memo. */
static const double *scale_to_targets(const double *start, const Trial *trial, const Fold *fold,
                                      const Problem *problem, GError **error) {
    g_autofree char *key = start_key(trial, fold, problem->rank, "scale");
    if (memo_find(key))
        return memo_find(key);
    const psdlab_observations *train = &problem->train;
    g_autofree double *predictions = g_new(double, train->count);
    if (!library_ok(psdlab_predict(train, problem->rank, start, predictions), error))
        return NULL;
    double predicted = 0, wanted = 0;
    for (size_t i = 0; i < train->count; i++) {
        predicted += predictions[i];
        wanted += fabs(train->targets[i]);
    }
    double scale = predicted > 0 ? sqrt(wanted / predicted) : 1;
    return memo_keep(key, g_memdup2(&scale, sizeof scale), g_free, 1);
}

/* A start far too small sits near the saddle at G = 0, where descent stops early. */
static bool match_scale(double *factor, const Trial *trial, const Fold *fold,
                        const Problem *problem, GError **error) {
    const double *scale = scale_to_targets(factor, trial, fold, problem, error);
    for (size_t i = 0; scale && i < fold->dim * problem->rank; i++)
        factor[i] *= *scale;
    return scale != NULL;
}

static bool run_fold(const Trial *trial, const Fold *fold, Tally *tally, GError **error) {
    Problem problem = {observe(&fold->train, fold->dim), observe(&fold->test, fold->dim),
                       rank_of(trial)};
    g_autofree double *factor = start_factor(trial, fold, problem.rank, error);
    if (!factor || (settings_is(trial->settings, "start_scale", "match") &&
                    !match_scale(factor, trial, fold, &problem, error)))
        return false;
    Task task = {.observations = problem.train, .rank = problem.rank};
    if (!train(trial, task, factor, (CurveScorer){score_curves, &problem}, tally, error))
        return false;
    tally->loss +=
        (double)fold->test.rows * mean_squared_error(&problem.test, problem.rank, factor);
    tally->weight += (double)fold->test.rows;
    if (tally->is_rehearsal)
        return true;
    outcome_add_metric(tally->outcome, "train_mse",
                       mean_squared_error(&problem.train, problem.rank, factor) /
                           (double)fold_shape(trial).folds);
    if (settings_is(trial->problem, "gradient", "yes"))
        outcome_add_metric(tally->outcome, "gradient_norm",
                           gradient_norm(&problem, factor) / (double)fold_shape(trial).folds);
    if (fold->truth)
        outcome_add_metric(tally->outcome, "noise_floor",
                           mean_squared_error(&problem.test, fold->truth_rank, fold->truth));
    if (fold->index == 0 && settings_is(trial->problem, "shapes", "yes"))
        add_subspace_shapes(tally->outcome, fold, factor);
    return true;
}

static bool run(const Trial *trial, Outcome *outcome, GError **error) {
    Tally tally = {.outcome = outcome};
    if (!cross_validate(trial, (FoldLearner){draw_regression, run_fold}, "test_mse", &tally, error))
        return false;
    outcome_add_metric(outcome, "test_mse", tally.loss / tally.weight);
    report_effort(&tally);
    return true;
}

static bool check(const Trial *trial, GError **error) {
    FoldShape shape = fold_shape(trial);
    if (!check_folds(trial, error) || !check_synthetic_rank(trial, error) ||
        !check_rank(trial, shape.dim, error))
        return false;
    g_autoptr(GArray) spectrum = settings_numbers(trial->problem, "spectrum");
    if (spectrum->len > shape.dim)
        return fail_input(error, "%s: the spectrum has %u values, and dim is only %zu",
                          settings_origin(trial->problem, "spectrum", ""), spectrum->len,
                          shape.dim);
    size_t rank = rank_of(trial);
    if (settings_is(trial->problem, "shapes", "yes") && rank != 2)
        return fail_input(error, "%s: shapes need a model of rank 2, not %zu",
                          settings_origin(trial->problem, "shapes", ""), rank);
    double rows = (double)shape.rows, dim = (double)shape.dim;
    double rotation = settings_is(trial->problem, "rotate", "yes") ? (rows + dim) * dim : 0;
    return check_memory(
        trial, rows * (dim + 2 * (double)rank + 12) + 12 * dim * (double)rank + rotation, error);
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
               {"data", .params = shuffle_params},
               {"score", .params = score_params},
               {"score", .params = memory_params},
               {"method", .params = rank_params},
               {"method", .params = method_params, .for_fitting = true},
               {"method", .params = tuning_params}},
    .metrics = {"test_mse", "train_mse", "iterations", "seconds"},
    .extra_metrics = {"converged", "memory", "passes", "tuning_seconds", "noise_floor",
                      "gradient_norm"},
    .shapes = {"data", "span", "true-span", "projection", "ellipse"},
    .check = check,
    .warning = warning,
    .run = run,
};
