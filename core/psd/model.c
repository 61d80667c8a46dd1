/* Using a given factor: predictions, cost and embedding. */
#include "psd/observations.h"

#include <limits.h>

psdlab_status psdlab_predict(const psdlab_observations *observations, size_t rank,
                             const double *factor, double *predictions) {
    psdlab_status status = psd_check_observations(observations, rank);
    if (status)
        return status;
    PSD_ARENA(arena);
    psd_set set = psd_take_set(&arena, observations, rank);
    psd_state state = psd_take_state(&arena, &set, rank);
    if ((status = psd_arena_status(&arena)))
        return status;
    set.form->embed(state.embedding, &set, psd_view(factor, observations->dim, rank));
    set.form->predict(predictions, &set, state.embedding);
    return PSDLAB_OK;
}

psdlab_status psdlab_cost(const psdlab_observations *observations, size_t rank,
                          const double *factor, double *cost, double *gradient) {
    psdlab_status status = psd_check_observations(observations, rank);
    if (status)
        return status;
    if (observations->count && !observations->targets)
        return psd_invalid("targets is NULL");
    PSD_ARENA(arena);
    size_t dim = observations->dim;
    psd_set set = psd_take_set(&arena, observations, rank);
    psd_pass_memory pass = psd_take_pass(&arena, &set, rank);
    if ((status = psd_arena_status(&arena)))
        return status;
    *cost = psd_pass(psd_view(gradient, dim, rank), &pass, &set, psd_view(factor, dim, rank));
    if (gradient)
        psd_scale(gradient, 2, dim * rank);
    return PSDLAB_OK;
}

psdlab_status psdlab_embed(const double *points, size_t count, size_t dim, size_t rank,
                           const double *factor, double *embedded) {
    if (count > INT_MAX || dim > INT_MAX || rank > INT_MAX)
        return psd_invalid("count, dim and rank must be below 2^31");
    psd_multiply_tn(psd_view(embedded, rank, count), psd_view(factor, dim, rank),
                    psd_view(points, dim, count));
    return PSDLAB_OK;
}
