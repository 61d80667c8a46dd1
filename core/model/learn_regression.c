/* Learns W from targets y ≈ xᵀWx. */
#include "base/growth.h"
#include "model/learner.h"
#include "model/score.h"

static const Param start_params[] = {
    {"start", PARAM_WORD, "frame", .help = "the first factor; frame is random and orthonormal",
     .words = "frame|gaussian|pca|identity"},
    {"start_scale", PARAM_WORD, "match",
     .help = "match: scale the start to the size of the targets", .words = "match|keep"},
    {0},
};

static size_t rank_of(const Estimator *estimator, const Rows *rows) {
    return given_rank(estimator, MIN(rows->dim, rows->count), rows->dim);
}

static double numbers(const Estimator *estimator, const Rows *rows) {
    double dim = (double)rows->dim, rank = (double)rank_of(estimator, rows);
    return (double)rows->stored * (dim + 2 * rank + 12) + 12 * dim * rank;
}

/* What brings the start's predictions to the size of the targets. The cache owns it. */
static const double *scale_to_targets(const Fit *fit, const double *start, size_t rank,
                                      GError **error) {
    g_autofree char *key = start_key(fit->estimator, fit->rows, rank, "scale");
    Cache *cache = fit->estimator->cache;
    if (cache_find(cache, key))
        return cache_find(cache, key);
    psdlab_observations observed = quadratic_observations(fit->rows);
    g_autofree double *predictions = NULL;
    if (!ALLOCATE(predictions, observed.count, error) ||
        !library_ok(psdlab_predict(&observed, rank, start, predictions), error))
        return NULL;
    double predicted = 0, wanted = 0;
    for (size_t i = 0; i < observed.count; i++) {
        predicted += predictions[i];
        wanted += fabs(observed.targets[i]);
    }
    double scale = predicted > 0 ? sqrt(wanted / predicted) : 1;
    return cache_keep(cache, key, g_memdup2(&scale, sizeof scale), g_free, 1);
}

/* A start far too small sits near the saddle at G = 0, where descent stops early. */
static bool match_scale(const Fit *fit, double *start, size_t rank, GError **error) {
    const double *scale = scale_to_targets(fit, start, rank, error);
    for (size_t i = 0; scale && i < fit->rows->dim * rank; i++)
        start[i] *= *scale;
    return scale != NULL;
}

static bool fit_regression(Fit *fit, GError **error) {
    size_t rank = rank_of(fit->estimator, fit->rows);
    g_autofree double *start = start_for(fit->estimator, fit->rows, rank, error);
    if (!start || (settings_is(fit->estimator->settings, "start_scale", "match") &&
                   !match_scale(fit, start, rank, error)))
        return false;
    Task task = task_of(fit);
    task.observations = quadratic_observations(fit->rows);
    return solve(fit, task, rank, g_steal_pointer(&start), error);
}

const Learner regression_learner = {MODEL_QUADRATIC, start_params,   feature_count,   rank_of,
                                    numbers,         fit_regression, validate_on_rows};
