/* Learns a Mahalanobis distance, from classes or from pairs of rows, for nearest neighbours. */
#include "model/learner.h"
#include "preprocess/subspace.h"

#include <gsl/gsl_statistics_double.h>

const Param bound_params[] = {
    {"near", PARAM_REAL, "5",
     .help = "percentile of the starting distances that bounds a similar pair", .min = 0,
     .max = 100},
    {"far", PARAM_REAL, "95", .help = "the same for a dissimilar pair", .min = 0, .max = 100},
    {0},
};

static const Param start_params[] = {
    {"start", PARAM_WORD, "auto",
     .help = "the first factor; auto is identity at full rank, else pca",
     .words = "auto|identity|pca|gaussian"},
    {0},
};

static size_t rank_of(const Estimator *estimator, const Rows *rows) {
    size_t spanned = spanned_dim(rows->count, rows->dim);
    RankRule rule = estimator->method->rank;
    if (rule == RANK_NONE)
        return rows->dim;
    /* A full-rank W would stay I outside that span, which changes no row's neighbours. */
    if (rule == RANK_FULL && settings_is(estimator->settings, "rank", "auto") &&
        starts_from_pca(estimator, rows->dim, spanned))
        return spanned;
    return given_rank(estimator, rule == RANK_CHOSEN ? 0 : spanned, rows->dim);
}

/* In single precision, `auto` holds its rows, their coordinates in a subspace, and some three maps
 * from the columns in use to that subspace. docs/auto.md has the sizes. */
static double raw_numbers(const Rows *rows, double rank) {
    enum { MOST = 1 << 16 };
    double dim = (double)rows->dim, count = fmin((double)rows->count, MOST);
    double stored = rows_stored_numbers(rows), table = fmin(count * fmin(dim, MOST), 2 * stored);
    double used = fmin(fmin(dim, MOST), table);
    double width = fmin(used, fmax(2 * rank, CLAMP(3 * sqrt(count), 160, 512)));
    /* With pairs or many classes it also holds some thirty scatter matrices. */
    double side = rows->pair_count || rows->class_count >= 20 ? fmin(used, 2048) : 0;
    return 15 * side * side + stored * (rows->count < rows->stored ? 2 : 1) +
           (table + width * (count + 3 * used)) / 2 + dim * (rank + 6);
}

static double numbers(const Estimator *estimator, const Rows *rows) {
    double rank = (double)rank_of(estimator, rows), dim = (double)rows->dim;
    if (estimator->method->input == INPUT_RAW)
        return raw_numbers(rows, fmax(rank, 1));
    if (method_is_identity(estimator->method))
        return 3 * (double)rows->stored * dim;
    return (double)rows->stored * (2 * dim + 3 * rank) + 12 * dim * rank +
           13 * (double)pairs_wanted(estimator, rows);
}

static psdlab_observations points_of(const Rows *rows) {
    return (psdlab_observations){.form = PSDLAB_POINT_PAIRS,
                                 .dim = rows->dim,
                                 .inputs = rows->values,
                                 .point_count = rows->count};
}

typedef struct {
    double near, far;
} Bounds;

static double percentile(double *values, size_t count, double percent) {
    double last = (double)(count - 1) / 100;
    return count ? gsl_stats_select(values, 1, count, (size_t)lround(last * percent)) : 0;
}

/* They come from a sample of their own, so they do not depend on the number of pairs. */
static const Bounds *bounds_of(const Estimator *estimator, const Rows *rows, const double *start,
                               size_t rank, GError **error) {
    enum { SAMPLE = 10000 };
    g_autofree char *key = start_key(estimator, rows, rank, "bounds");
    if (cache_find(estimator->cache, key))
        return cache_find(estimator->cache, key);
    g_auto(Constraints) sample = {0};
    if (!constraints_draw(&sample, rows, rows->values, SAMPLE,
                          estimator_stream(estimator, "bounds", estimator->fold), error))
        return NULL;
    psdlab_observations sampled = constraints_on(&sample, points_of(rows));
    double *distances = sample.bounds;
    if (!library_ok(psdlab_predict(&sampled, rank, start, distances), error))
        return NULL;
    Bounds *bounds = g_new(Bounds, 1);
    bounds->near = percentile(distances, sample.count, settings_real(estimator->problem, "near"));
    bounds->far = percentile(distances, sample.count, settings_real(estimator->problem, "far"));
    return cache_keep(estimator->cache, key, bounds, g_free, 2);
}

static bool make_constraints(Constraints *constraints, const Estimator *estimator, const Rows *rows,
                             const double *start, size_t rank, GError **error) {
    const Bounds *bounds = bounds_of(estimator, rows, start, rank, error);
    if (!bounds ||
        !(rows->pair_count
              ? constraints_given(constraints, rows, rows->values, error)
              : constraints_draw(constraints, rows, rows->values, pairs_wanted(estimator, rows),
                                 estimator_stream(estimator, "pairs", estimator->fold), error)))
        return false;
    for (size_t p = 0; p < constraints->count; p++)
        constraints->bounds[p] =
            constraints->relations[p] == PSDLAB_AT_MOST ? bounds->near : bounds->far;
    return true;
}

/* A method that starts in the span of the rows never leaves it, so it learns the same metric in
 * coordinates of that span. */
static bool enter_span(Fit *fit, size_t rank, GError **error) {
    const Estimator *estimator = fit->estimator;
    const Rows *rows = fit->rows;
    size_t spanned = spanned_dim(rows->count, rows->dim);
    if (estimator->method->input == INPUT_ALL || spanned == rows->dim || rank > spanned ||
        !starts_from_pca(estimator, rows->dim, rank))
        return true;
    fit->basis_size = spanned;
    return (fit->basis = principal_directions(estimator->cache, rows, spanned, error)) &&
           (fit->rows = rows_in_span(estimator->cache, rows, error));
}

static bool fit_metric(Fit *fit, GError **error) {
    const Estimator *estimator = fit->estimator;
    MethodInput input = estimator->method->input;
    size_t rank = rank_of(estimator, fit->rows);
    if (input == INPUT_RAW || method_is_identity(estimator->method))
        return solve(fit, task_of(fit), rank, NULL, error);
    if (!enter_span(fit, rank, error))
        return false;
    g_autofree double *start = start_for(estimator, fit->rows, rank, error);
    g_auto(Constraints) constraints = {0};
    if (!start || ((input == INPUT_OBSERVATIONS || input == INPUT_ALL) &&
                   !make_constraints(&constraints, estimator, fit->rows, start, rank, error)))
        return false;
    fit->report->identical_pairs = constraints.identical;
    Task task = task_of(fit);
    task.observations = constraints_on(&constraints, points_of(fit->rows));
    return solve(fit, task, rank, g_steal_pointer(&start), error);
}

const Learner metric_learner = {MODEL_METRIC, start_params, feature_count,   rank_of,
                                numbers,      fit_metric,   validate_on_rows};
