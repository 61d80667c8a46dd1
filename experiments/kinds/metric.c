/* Kind `metric`: learn a Mahalanobis distance from pairs of training points, and score it by the
 * error of nearest neighbours on the test points. */
#include "kinds/constraints.h"
#include "kinds/scaling.h"
#include "kinds/start.h"
#include "kinds/synthetic.h"
#include "kinds/training.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const Param data_params[] = {
    {"scale", PARAM_WORD, "standard", .help = "of each feature, learned on the training rows",
     .words = SCALING_WORDS, .when = "source!=synthetic"},
    {0},
};

static const Param constraint_params[] = {
    {"pairs", PARAM_INTEGER, "auto", .help = "random pairs; auto is 40 c (c - 1) for c classes",
     .min = 0, .max = 1e9, .words = "auto"},
    {"near", PARAM_REAL, "5",
     .help = "percentile of the starting distances that bounds a similar pair", .min = 0,
     .max = 100},
    {"far", PARAM_REAL, "95", .help = "the same for a dissimilar pair", .min = 0, .max = 100},
    {0},
};

static const Param score_params[] = {
    {"neighbours", PARAM_INTEGER, "5", .help = "the k of kNN", .min = 1, .max = 1e4},
    {"curve", PARAM_WORD, "none", .help = "the steps at which the first fold's error is recorded",
     .words = CURVE_WORDS},
    {0},
};

static const Param method_params[] = {
    {"start", PARAM_WORD, "auto",
     .help = "the first factor; auto is identity at full rank, else pca",
     .words = "auto|identity|pca|gaussian"},
    {0},
};

typedef struct {
    const Fold *fold;
    size_t rank, neighbours;
} Scorer;

typedef struct {
    size_t mistakes, tested, identical_pairs;
} Tally;

/* The centred training rows span fewer directions than there are rows, and no pair sees others. */
static size_t rank_of(const Trial *trial) {
    FoldShape shape = fold_shape(trial);
    size_t full = MIN(shape.dim, MAX(shape.train_rows, 2) - 1);
    return model_rank(trial, trial->dataset ? full : synthetic_rank(trial));
}

static size_t pair_count(const Trial *trial) {
    size_t classes = trial->dataset ? trial->dataset->class_names->len
                                    : settings_size(trial->problem, "classes");
    return settings_size_or(trial->problem, "pairs", default_pair_count(classes));
}

/* A NULL factor is the identity. */
static bool count_mistakes(size_t *mistakes, const Scorer *scorer, const double *factor,
                           GError **error) {
    const Part *train = &scorer->fold->train, *test = &scorer->fold->test;
    size_t dim = scorer->fold->dim, rank = factor ? scorer->rank : dim;
    g_autofree double *known = factor ? g_new(double, train->rows *rank) : NULL;
    g_autofree double *queries = factor ? g_new(double, test->rows *rank) : NULL;
    if (factor) {
        psdlab_embed(train->features, train->rows, dim, rank, factor, known);
        psdlab_embed(test->features, test->rows, dim, rank, factor, queries);
    }
    g_autofree uint32_t *predicted = g_new(uint32_t, test->rows);
    if (!library_ok(psdlab_knn_classify(factor ? known : train->features, train->classes,
                                        train->rows, factor ? queries : test->features, test->rows,
                                        rank, scorer->neighbours, predicted),
                    error))
        return false;
    for (size_t i = 0; i < test->rows; i++)
        *mistakes += predicted[i] != test->classes[i];
    return true;
}

static void score_curves(void *context, Outcome *outcome, const double *factor, size_t step,
                         double seconds) {
    const Scorer *scorer = context;
    size_t mistakes = 0;
    bool scored = count_mistakes(&mistakes, scorer, factor, NULL);
    outcome_add_curve_point(outcome, "error", step, seconds,
                            scored ? (double)mistakes / (double)scorer->fold->test.rows : NAN);
}

/* The percentiles come from a sample of their own, so they do not depend on the number of pairs. */
static bool set_bounds(Constraints *constraints, const Trial *trial, const Scorer *scorer,
                       psdlab_observations points, const double *start, GError **error) {
    enum { SAMPLE = 10000 };
    const Fold *fold = scorer->fold;
    g_auto(Constraints) sample = constraints_draw(trial_stream(trial, "bounds", fold->index),
                                                  SAMPLE, &points, fold->train.classes);
    psdlab_observations sampled = constraints_on(&sample, points);
    double *distances = sample.bounds, near = 0, far = 0;
    if (!library_ok(psdlab_predict(&sampled, scorer->rank, start, distances), error))
        return false;
    if (sample.count) {
        double last = (double)(sample.count - 1) / 100;
        near = gsl_stats_select(distances, 1, sample.count,
                                (size_t)lround(last * settings_real(trial->problem, "near")));
        far = gsl_stats_select(distances, 1, sample.count,
                               (size_t)lround(last * settings_real(trial->problem, "far")));
    }
    for (size_t p = 0; p < constraints->count; p++)
        constraints->bounds[p] = constraints->relations[p] == PSDLAB_AT_MOST ? near : far;
    return true;
}

static bool learn(const Trial *trial, Scorer *scorer, double *factor, Tally *tally, Effort *effort,
                  Outcome *outcome, GError **error) {
    const Fold *fold = scorer->fold;
    psdlab_observations points = {.form = PSDLAB_POINT_PAIRS,
                                  .dim = fold->dim,
                                  .inputs = fold->train.features,
                                  .point_count = fold->train.rows};
    g_auto(Constraints) constraints = constraints_draw(
        trial_stream(trial, "pairs", fold->index), pair_count(trial), &points, fold->train.classes);
    tally->identical_pairs += constraints.identical;
    Task task = {.observations = constraints_on(&constraints, points),
                 .classes = fold->train.classes,
                 .rank = scorer->rank};
    return set_bounds(&constraints, trial, scorer, points, factor, error) &&
           train(trial, task, factor, (CurveScorer){score_curves, scorer}, effort, outcome, error);
}

static bool run_fold(const Trial *trial, const Fold *fold, Tally *tally, Effort *effort,
                     Outcome *outcome, GError **error) {
    Scorer scorer = {fold, rank_of(trial), settings_size(trial->problem, "neighbours")};
    g_autofree double *factor = NULL;
    if (trial->method->fit && (!(factor = start_factor(trial, fold, scorer.rank, error)) ||
                               !learn(trial, &scorer, factor, tally, effort, outcome, error)))
        return false;
    tally->tested += fold->test.rows;
    return outcome->status != TRIAL_OK || count_mistakes(&tally->mistakes, &scorer, factor, error);
}

static bool run(const Trial *trial, Outcome *outcome, GError **error) {
    Tally tally = {0};
    Effort effort = {0};
    for (size_t index = 0; index < fold_shape(trial).folds && outcome->status == TRIAL_OK;
         index++) {
        g_auto(Fold) fold = trial->dataset ? fold_of_dataset(trial, index) : (Fold){0};
        if ((!trial->dataset && !synthetic_classes(&fold, trial, error)) ||
            !run_fold(trial, &fold, &tally, &effort, outcome, error))
            return false;
    }
    outcome_add_metric(outcome, "error", (double)tally.mistakes / (double)tally.tested);
    if (tally.identical_pairs)
        outcome_add_metric(outcome, "identical_pairs", (double)tally.identical_pairs);
    report_effort(&effort, outcome);
    return true;
}

static bool check(const Trial *trial, GError **error) {
    FoldShape shape = fold_shape(trial);
    const Settings *problem = trial->problem;
    const char *source = settings_text(problem, "source");
    const char *origin = settings_origin(problem, "source", trial->origin);
    if (!check_folds(trial, error) || !check_rank(trial, shape.dim, error))
        return false;
    if (trial->dataset && trial->dataset->class_names->len < 2)
        return fail_input(error, "%s: %s has one class only", origin, source);
    size_t neighbours = settings_size(problem, "neighbours");
    if (neighbours > shape.train_rows)
        return fail_input(error, "%s: %s leaves %zu training rows, too few for %zu neighbours",
                          settings_origin(problem, "neighbours", origin), source, shape.train_rows,
                          neighbours);
    double rows = (double)shape.rows, dim = (double)shape.dim;
    double rank = trial->method->fit ? (double)rank_of(trial) : 0;
    return check_memory(
        trial, rows * (2 * dim + 3 * rank) + 12 * dim * rank + 7 * (double)pair_count(trial),
        error);
}

const Kind metric_kind = {
    .name = "metric",
    .summary = "learn a distance from labelled pairs, and score it by kNN",
    .label_type = LABEL_CLASS,
    .groups = {{"data", source_params},
               {"data", split_params},
               {"data", synthetic_class_params},
               {"data", data_params},
               {"constraints", constraint_params},
               {"score", score_params},
               {"method", rank_params},
               {"method", method_params}},
    .metrics = {"error", "iterations", "seconds"},
    .extra_metrics = {"identical_pairs"},
    .check = check,
    .run = run,
};
