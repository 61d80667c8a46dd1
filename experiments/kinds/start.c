#include "kinds/start.h"

#include "kinds/memo.h"

#include <string.h>

const Param rank_params[] = {
    {"rank", PARAM_INTEGER, "auto",
     .help = "of the model: a number, full, or auto to suit the data", .min = 1, .max = 1e8,
     .words = "auto|full"},
    {0},
};

size_t model_rank(const Trial *trial, size_t usual, size_t full) {
    if (trial->dataset)
        usual = settings_size_or(trial->problem, "rank", usual);
    bool is_full = trial->method->needs_full_rank || settings_is(trial->settings, "rank", "full");
    return settings_size_or(trial->settings, "rank", is_full ? full : usual);
}

bool check_rank(const Trial *trial, size_t full, GError **error) {
    size_t rank = model_rank(trial, full, full);
    const char *origin = settings_origin(trial->settings, "rank",
                                         settings_origin(trial->problem, "rank", trial->origin));
    const char *source = settings_text(trial->problem, "source");
    if (rank > full)
        return fail_input(error, "%s: rank %zu is above the dimension of %s, which is %zu", origin,
                          rank, source, full);
    if (rank < full && trial->method->needs_full_rank)
        return fail_input(error, "%s: %s needs full rank, which for %s is %zu", origin,
                          trial->method->name, source, full);
    return true;
}

char *rank_warning(const Trial *trial, size_t rank) {
    enum { HIGH_RANK = 500 };
    const Method *method = trial->method;
    if (rank <= HIGH_RANK || !method->fit || !trial->dataset)
        return NULL;
    if (method->needs_full_rank)
        return g_strdup_printf("%s needs full rank, here %zu, which may take hours; flat and polar "
                               "take a lower one",
                               method->name, rank);
    if (!settings_is(trial->settings, "rank", "auto") ||
        settings_size_or(trial->problem, "rank", 0))
        return NULL;
    return g_strdup_printf("%s gets rank %zu by default, which may take hours; 'rank' lowers it",
                           method->name, rank);
}

bool starts_from_pca(const Trial *trial, size_t dim, size_t rank) {
    const char *start = settings_text(trial->settings, "start");
    return !start || g_str_equal(start, "pca") || (g_str_equal(start, "auto") && rank < dim);
}

double *plain_start(const Trial *trial, size_t dim, size_t rank, size_t fold) {
    double *factor = g_new0(double, dim *rank);
    psdlab_random random = trial_stream(trial, "start", fold);
    if (settings_is(trial->settings, "start", "gaussian")) {
        psdlab_random_gaussians(&random, dim * rank, factor);
    } else if (settings_is(trial->settings, "start", "frame")) {
        /* A nearly square Gaussian factor is nearly singular, which multiplicative steps never
         * mend. */
        psdlab_random_frame(&random, dim, rank, factor);
    } else {
        for (size_t k = 0; k < rank; k++)
            factor[k * dim + k] = 1;
    }
    return factor;
}

const double *principal_directions(const Fold *fold, size_t rank, GError **error) {
    g_autofree char *key = g_strdup_printf("%s/pca %zu", fold->key, rank);
    if (memo_find(key))
        return memo_find(key);
    g_autofree double *directions = g_new(double, fold->dim *rank);
    if (!library_ok(psdlab_pca(fold->train.features, fold->train.rows, fold->dim, rank, directions),
                    error))
        return NULL;
    return memo_keep(key, g_steal_pointer(&directions), g_free, fold->dim * rank);
}

double *start_factor(const Trial *trial, const Fold *fold, size_t rank, GError **error) {
    if (!starts_from_pca(trial, fold->dim, rank))
        return plain_start(trial, fold->dim, rank, fold->index);
    return g_memdup2(principal_directions(fold, rank, error), fold->dim * rank * sizeof(double));
}

char *start_key(const Trial *trial, const Fold *fold, size_t rank, const char *what) {
    const char *start =
        starts_from_pca(trial, fold->dim, rank) ? "pca" : settings_text(trial->settings, "start");
    return g_strdup_printf("%s/%s of %s %zu", fold->key, what, start, rank);
}

const Fold *fold_in_span(const Fold *fold, GError **error) {
    g_autofree char *key = g_strconcat(fold->key, "/span", NULL);
    if (memo_find(key))
        return memo_find(key);
    size_t dim = MAX(fold->train.rows, 2) - 1;
    const double *basis = principal_directions(fold, dim, error);
    if (!basis)
        return NULL;
    Fold *reduced = fold_new(dim, fold->train.rows, fold->test.rows, LABEL_CLASS);
    reduced->index = fold->index;
    reduced->given = fold->given;
    const Part *from[] = {&fold->train, &fold->test}, *to[] = {&reduced->train, &reduced->test};
    for (size_t p = 0; p < 2 && from[p]->rows; p++) { /* a model's fit has no test rows */
        psdlab_embed(from[p]->features, from[p]->rows, fold->dim, dim, basis, to[p]->features);
        memcpy(to[p]->classes, from[p]->classes, from[p]->rows * sizeof(uint32_t));
    }
    return fold_keep(reduced, key);
}

double *factor_from_span(const Fold *fold, const double *factor, size_t rank) {
    size_t spanned = fold_in_span(fold, NULL)->dim, dim = fold->dim;
    const double *basis = principal_directions(fold, spanned, NULL);
    double *whole = g_new0(double, dim *rank);
    for (size_t k = 0; k < rank; k++)
        for (size_t s = 0; s < spanned; s++)
            for (size_t j = 0; j < dim; j++)
                whole[k * dim + j] += basis[s * dim + j] * factor[k * spanned + s];
    return whole;
}
