/* Kind `metric`: learn a Mahalanobis distance from pairs of training points, and score it by the
 * error of nearest neighbours on the test points. */
#include "kinds/metric/metric.h"

#include "kinds/bounds.h"
#include "kinds/controls.h"
#include "kinds/metric/class_shapes.h"
#include "kinds/neighbours.h"
#include "kinds/scaling.h"
#include "kinds/sparse_rows.h"
#include "kinds/start.h"
#include "kinds/synthetic.h"
#include "kinds/tuning.h"

#include <math.h>

static const Param data_params[] = {
    {"scale", PARAM_WORD, "standard", .help = "of each feature, learned on the training rows",
     .words = SCALING_WORDS, .when = "source!=synthetic"},
    {0},
};

static const Param constraint_params[] = {
    {"near", PARAM_REAL, "5",
     .help = "percentile of the starting distances that bounds a similar pair", .min = 0,
     .max = 100},
    {"far", PARAM_REAL, "95", .help = "the same for a dissimilar pair", .min = 0, .max = 100},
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

/* The centred training rows span fewer directions than there are rows, and no pair sees others. */
static size_t spanned_dim(size_t dim, size_t train_rows) {
    return MIN(dim, MAX(train_rows, 2) - 1);
}

static size_t rank_of(const Trial *trial, size_t dim, size_t train_rows) {
    size_t usual = trial->dataset ? spanned_dim(dim, train_rows) : synthetic_rank(trial);
    /* A full-rank W would stay I outside that span, which changes no row's neighbours. */
    if (trial->method->needs_full_rank && trial->dataset &&
        settings_is(trial->settings, "rank", "auto") && starts_from_pca(trial, dim, usual))
        return usual;
    return model_rank(trial, usual, dim);
}

static size_t pair_count(const Trial *trial, size_t train_rows) {
    const Dataset *set = trial->dataset;
    size_t classes = !set           ? settings_size(trial->problem, "classes")
                     : set->classes ? set->class_names->len
                                    : 2;
    return constraints_wanted(trial, train_rows, classes);
}

/* Of the training rows and then the test rows. */
static double *embedding_by(const Scorer *scorer, const double *factor) {
    Part train = scorer->fold->train, test = scorer->fold->test;
    double *embedded = g_new(double, (train.rows + test.rows) * scorer->rank);
    psdlab_embed(train.features, train.rows, scorer->fold->dim, scorer->rank, factor, embedded);
    psdlab_embed(test.features, test.rows, scorer->fold->dim, scorer->rank, factor,
                 embedded + train.rows * scorer->rank);
    return embedded;
}

static bool count_embedded_mistakes(double *mistakes, const Scorer *scorer, double *embedded,
                                    GError **error) {
    Part train = scorer->fold->train, test = scorer->fold->test;
    train.features = embedded;
    test.features = embedded + train.rows * scorer->rank;
    return count_mistakes(mistakes, train, test, scorer->rank, scorer->neighbours, error);
}

static void score_curves(void *context, Outcome *outcome, const double *factor, size_t step,
                         double seconds) {
    const Scorer *scorer = context;
    double mistakes = 0;
    g_autofree double *embedded = embedding_by(scorer, factor);
    bool scored = count_embedded_mistakes(&mistakes, scorer, embedded, NULL);
    outcome_add_curve_point(outcome, "error", step, seconds,
                            scored ? mistakes / (double)scorer->fold->test.rows : NAN);
}

static bool learn(const Trial *trial, Scorer *scorer, double *factor, Tally *tally,
                  GError **error) {
    const Fold *fold = scorer->fold;
    psdlab_observations points = training_points(fold);
    g_auto(Constraints) constraints =
        fold->given
            ? constraints_given(fold->given, &points)
            : constraints_draw(trial_stream(trial, "pairs", fold->index),
                               pair_count(trial, fold->train.rows), &points, fold->train.classes);
    if (constraints.identical)
        outcome_add_metric(tally->outcome, "identical_pairs", (double)constraints.identical);
    Task task = {.observations = constraints_on(&constraints, points),
                 .classes = fold->train.classes,
                 .rank = scorer->rank,
                 .queries = fold->test.features,
                 .query_count = fold->test.rows};
    return set_bounds(&constraints, trial, fold, factor, scorer->rank, error) &&
           train(trial, task, factor, (CurveScorer){score_curves, scorer}, tally, error);
}

static void draw_test_rows(const Trial *trial, const Scorer *scorer, const double *embedded,
                           const Tally *tally) {
    const Fold *fold = scorer->fold;
    if (trial->repeat == 1 && fold->index == 0 && !tally->is_rehearsal &&
        settings_is(trial->problem, "shapes", "yes"))
        add_class_shapes(tally->outcome, trial, embedded, fold->test.classes, fold->test.rows,
                         scorer->rank);
}

static bool score(const Trial *trial, const Scorer *scorer, double *embedded, Tally *tally,
                  GError **error) {
    draw_test_rows(trial, scorer, embedded + scorer->fold->train.rows * scorer->rank, tally);
    return count_embedded_mistakes(&tally->loss, scorer, embedded, error);
}

static bool run_unaided(const Trial *trial, Scorer scorer, Tally *tally, GError **error) {
    const Fold *fold = scorer.fold;
    bool sparse = keeps_rows_sparse(trial);
    g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func(g_free);
    Task task = {
        .rows = {.count = fold->train.rows, .dim = fold->dim, .values = fold->train.features},
        .classes = fold->train.classes};
    if (sparse)
        task.rows = sparse_rows_of(&fold->train, trial->dataset, arrays);
    task.rank = model_rank(trial, 0, task.rows.dim);
    psdlab_auto_metric metric = {0};
    if (!train_unaided(trial, task, &metric, tally, error))
        return false;
    scorer.rank = metric.rank;
    g_autofree double *embedded =
        sparse ? sparse_embedding(fold, trial->dataset, metric.factor, metric.rank)
               : embedding_by(&scorer, metric.factor);
    free(metric.factor);
    return score(trial, &scorer, embedded, tally, error);
}

static bool run_fold(const Trial *trial, const Fold *fold, Tally *tally, GError **error) {
    Scorer scorer = {fold, rank_of(trial, fold->dim, fold->train.rows),
                     settings_size(trial->problem, "neighbours")};
    tally->weight += (double)fold->test.rows;
    if (trial->method->is_identity) {
        draw_test_rows(trial, &(Scorer){fold, fold->dim, 0}, fold->test.features, tally);
        return count_mistakes(&tally->loss, fold->train, fold->test, fold->dim, scorer.neighbours,
                              error);
    }
    if (trial->method->fit_unaided)
        return run_unaided(trial, scorer, tally, error);
    size_t spanned = spanned_dim(fold->dim, fold->train.rows);
    if (!trial->script && spanned < fold->dim && scorer.rank <= spanned &&
        starts_from_pca(trial, fold->dim, scorer.rank) &&
        !(scorer.fold = fold_in_span(fold, error)))
        return false;
    g_autofree double *factor = start_factor(trial, scorer.fold, scorer.rank, error);
    if (!factor || !learn(trial, &scorer, factor, tally, error))
        return false;
    if (fold->test.rows == 0) {
        tally->rank = scorer.rank;
        tally->factor = scorer.fold == fold ? g_steal_pointer(&factor)
                                            : factor_from_span(fold, factor, scorer.rank);
        return true;
    }
    g_autofree double *embedded =
        tally->embedding ? g_steal_pointer(&tally->embedding) : embedding_by(&scorer, factor);
    return tally->outcome->status != TRIAL_OK || score(trial, &scorer, embedded, tally, error);
}

static Fold *draw_synthetic(const Trial *trial, GError **error) {
    return draw_classes(trial, settings_size(trial->problem, "train"),
                        settings_size(trial->problem, "test"), error);
}

static bool run(const Trial *trial, Outcome *outcome, GError **error) {
    Tally tally = {.outcome = outcome};
    if (!cross_validate(trial, (FoldLearner){draw_synthetic, run_fold}, "error", &tally, error))
        return false;
    outcome_add_metric(outcome, "error", tally.loss / tally.weight);
    report_effort(&tally);
    return true;
}

bool metric_learn(const Trial *trial, const Fold *rows, Tally *tally, GError **error) {
    return run_tuned_on_fold(trial, (FoldLearner){NULL, run_fold}, rows, tally, error);
}

/* In single precision it holds its rows, their coordinates in its frame, and some three maps from
 * the columns in use to that frame. docs/auto.md has the sizes. */
double unaided_numbers(const Trial *trial, size_t train_rows) {
    enum { MOST = 1 << 16 };
    const Dataset *set = trial->dataset;
    size_t columns = set ? set->dim : settings_size(trial->problem, "dim");
    double dim = (double)columns, rows = fmin((double)train_rows, MOST);
    double rank = (double)model_rank(trial, 1, columns), table = rows * fmin(dim, MOST);
    if (set && !set->features)
        table = fmin(table, 2 * (double)set->row_starts[set->rows]);
    double used = fmin(fmin(dim, MOST), table);
    double width = fmin(used, fmax(2 * rank, CLAMP(3 * sqrt(rows), 160, 512)));
    return (table + width * (rows + 3 * used)) / 2 + dim * rank;
}

bool metric_check_size(const Trial *trial, size_t train_rows, GError **error) {
    FoldShape shape = fold_shape(trial);
    double rows = (double)shape.rows, dim = (double)shape.dim;
    if (trial->method->fit_unaided) {
        double folds = keeps_rows_sparse(trial) ? 0 : 2 * rows * dim;
        return check_rank(trial, shape.dim, error) &&
               check_memory(trial, folds + unaided_numbers(trial, train_rows), error);
    }
    double rank = trial->method->is_identity ? 0 : (double)rank_of(trial, shape.dim, train_rows);
    return check_rank(trial, shape.dim, error) &&
           check_memory(trial,
                        rows * (2 * dim + 3 * rank) + 12 * dim * rank +
                            13 * (double)pair_count(trial, train_rows),
                        error);
}

char *metric_warning(const Trial *trial, size_t train_rows) {
    enum { MANY_ROWS = 20000 };
    if (settings_is(trial->settings, "rows", "all") && trial->method->fit && train_rows > MANY_ROWS)
        return g_strdup_printf("%s compares all pairs of %zu rows, which may take hours; 'rows' "
                               "has it learn from fewer",
                               trial->method->name, train_rows);
    return rank_warning(trial, rank_of(trial, fold_shape(trial).dim, train_rows));
}

static char *warning(const Trial *trial) {
    return metric_warning(trial, fold_shape(trial).train_rows);
}

static bool check(const Trial *trial, GError **error) {
    FoldShape shape = fold_shape(trial);
    const Settings *problem = trial->problem;
    const char *source = settings_text(problem, "source");
    const char *origin = settings_origin(problem, "source", trial->origin);
    if (!check_folds(trial, error) || !check_synthetic_rank(trial, error))
        return false;
    if (trial->dataset && trial->dataset->class_names->len < 2)
        return fail_input(error, "%s: %s has one class only", origin, source);
    if (settings_real(problem, "near") > settings_real(problem, "far"))
        return fail_input(error, "%s: 'near' is above 'far'",
                          settings_origin(problem, "near", settings_origin(problem, "far", "")));
    size_t neighbours = settings_size(problem, "neighbours");
    size_t known = rows_when_tuning(trial, shape.train_rows);
    if (neighbours > known)
        return fail_input(error, "%s: %s leaves %zu training rows, too few for %zu neighbours",
                          settings_origin(problem, "neighbours", origin), source, known,
                          neighbours);
    return metric_check_size(trial, shape.train_rows, error);
}

const Kind metric_kind = {
    .name = "metric",
    .summary = "learn a distance from labelled pairs, and score it by kNN",
    .groups = {{"data", .params = source_params},
               {"data", .params = synthetic_params},
               {"data", .params = split_params},
               {"data", .params = synthetic_class_params},
               {"data", .params = data_params},
               {"data", .params = shuffle_params},
               {"constraints", .params = pair_params},
               {"constraints", .params = constraint_params},
               {"score", .params = score_params},
               {"score", .params = memory_params},
               {"method", .params = rank_params},
               {"method", .params = method_params, .for_fitting = true},
               {"method", .params = tuning_params}},
    .metrics = {"error", "iterations", "seconds"},
    .extra_metrics = {"converged", "memory", "passes", "tuning_seconds", "identical_pairs",
                      "tuned_rank"},
    .shapes = {"class"},
    .check = check,
    .warning = warning,
    .run = run,
};
