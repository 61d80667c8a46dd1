/* What a method starts from: its rank, its first factor and the number of its pairs. */
#include "base/growth.h"
#include "model/learner.h"
#include "preprocess/subspace.h"

#include <string.h>

const Param pair_params[] = {
    {"pairs", PARAM_INTEGER, "auto",
     .help = "random pairs; paper is 40 c (c - 1) for c classes, and auto also at least 10 a row",
     .min = 0, .max = 1e9, .words = "auto|paper"},
    {0},
};

size_t pairs_wanted(const Estimator *estimator, const Rows *rows) {
    enum { PER_ROW = 10, FEWEST = 2000, MOST = 200000 };
    if (rows->pair_count)
        return rows->pair_count;
    size_t papers = 40 * rows->class_count * (rows->class_count - 1);
    bool has_own =
        method_has_key(estimator->method, "pairs") && settings_find(estimator->settings, "pairs");
    const Settings *settings = has_own ? estimator->settings : estimator->problem;
    if (settings_is(settings, "pairs", "paper"))
        return papers;
    return settings_size_or(settings, "pairs",
                            CLAMP(MAX(papers, PER_ROW * rows->count), FEWEST, MOST));
}

size_t feature_count(const Rows *rows) {
    return rows->dim;
}

size_t given_rank(const Estimator *estimator, size_t usual, size_t full) {
    const Settings *settings = estimator->settings;
    bool is_full = estimator->method->rank == RANK_FULL || settings_is(settings, "rank", "full");
    return settings_size_or(settings, "rank", is_full ? full : estimator->usual_rank ?: usual);
}

bool starts_from_pca(const Estimator *estimator, size_t dim, size_t rank) {
    const char *start = settings_text(estimator->settings, "start");
    return !start || g_str_equal(start, "pca") || (g_str_equal(start, "auto") && rank < dim);
}

double *new_start(const Estimator *estimator, const double *principal, size_t dim, size_t rank,
                  GError **error) {
    g_autofree double *factor = NULL;
    if (!ALLOCATE(factor, dim * rank, error))
        return NULL;
    psdlab_random random = estimator_stream(estimator, "start", estimator->fold);
    if (principal) {
        memcpy(factor, principal, dim * rank * sizeof *factor);
    } else if (settings_is(estimator->settings, "start", "gaussian")) {
        psdlab_random_gaussians(&random, dim * rank, factor);
    } else if (settings_is(estimator->settings, "start", "frame")) {
        /* A nearly square Gaussian factor is nearly singular, which multiplicative steps never
         * mend. */
        if (!library_ok(psdlab_random_frame(&random, dim, rank, factor), error))
            return NULL;
    } else {
        for (size_t k = 0; k < rank; k++)
            factor[k * dim + k] = 1;
    }
    return g_steal_pointer(&factor);
}

double *start_for(const Estimator *estimator, const Rows *rows, size_t rank, GError **error) {
    const double *principal = NULL;
    if (starts_from_pca(estimator, rows->dim, rank) &&
        !(principal = principal_directions(estimator->cache, rows, rank, error)))
        return NULL;
    return new_start(estimator, principal, rows->dim, rank, error);
}

char *start_key(const Estimator *estimator, const Rows *rows, size_t rank, const char *what) {
    const char *start = starts_from_pca(estimator, rows->dim, rank)
                            ? "pca"
                            : settings_text(estimator->settings, "start");
    return g_strdup_printf("%s/%s of %s %zu", rows->key, what, start, rank);
}
