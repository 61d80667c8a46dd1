#include "kinds/start.h"

const Param rank_params[] = {
    {"rank", PARAM_INTEGER, "auto", .help = "of the model; auto is the data's rank, or else full",
     .min = 1, .max = 1e8, .words = "auto"},
    {0},
};

size_t model_rank(const Trial *trial, size_t otherwise) {
    return settings_size_or(trial->settings, "rank", otherwise);
}

bool check_rank(const Trial *trial, size_t dim, GError **error) {
    size_t rank = model_rank(trial, dim);
    return rank <= dim ||
           fail_input(error, "%s: rank %zu is above the dimension of %s, which is %zu",
                      settings_origin(trial->settings, "rank", trial->origin), rank,
                      settings_text(trial->problem, "source"), dim);
}

double *start_factor(const Trial *trial, const Fold *fold, size_t rank, GError **error) {
    const Settings *settings = trial->settings;
    size_t dim = fold->dim;
    g_autofree double *factor = g_new0(double, dim *rank);
    if (settings_is(settings, "start", "gaussian")) {
        psdlab_random random = trial_stream(trial, "start", fold->index);
        psdlab_random_gaussians(&random, dim * rank, factor);
    } else if (settings_is(settings, "start", "identity") ||
               (settings_is(settings, "start", "auto") && rank == dim)) {
        for (size_t k = 0; k < rank; k++)
            factor[k * dim + k] = 1;
    } else if (!library_ok(psdlab_pca(fold->train.features, fold->train.rows, dim, rank, factor),
                           error)) {
        return NULL;
    }
    return g_steal_pointer(&factor);
}
