#include "psd/minibatch.h"

psd_minibatch psd_take_minibatch(psd_arena *arena, const psd_set *whole, size_t rank,
                                 size_t capacity) {
    const psd_form *form = whole->form->gathered_as;
    psdlab_observations data = {.dim = whole->data.dim, .count = capacity};
    psd_minibatch batch = {.targets = psd_take(arena, double, capacity)};
    if (form->input_size)
        batch.copies.inputs = psd_take_matrix(arena, form->input_size(&data), capacity).at;
    else
        batch.copies.pairs = psd_take(arena, psdlab_pair, capacity);
    if (whole->data.relations)
        batch.relations = psd_take(arena, int8_t, capacity);
    data.inputs = batch.copies.inputs;
    data.pairs = batch.copies.pairs;
    data.targets = batch.targets;
    data.relations = batch.relations;
    batch.set = (psd_set){data, form, form->take_scratch(arena, &data, rank)};
    batch.state = psd_take_state(arena, &batch.set, rank);
    return batch;
}

void psd_minibatch_fill(psd_minibatch *batch, size_t kept, const psd_set *whole,
                        const uint32_t *chosen, size_t count) {
    psd_gathered to = batch->copies;
    if (to.inputs)
        to.inputs += kept * batch->set.form->input_size(&batch->set.data);
    else
        to.pairs += kept;
    batch->set.data.count = kept + count;
    whole->form->gather(to, &whole->data, chosen, count);
    for (size_t i = 0; i < count; i++) {
        batch->targets[kept + i] = whole->data.targets[chosen[i]];
        if (batch->relations)
            batch->relations[kept + i] =
                (int8_t)(whole->data.relations ? whole->data.relations[chosen[i]] : 0);
    }
}

void psd_minibatch_expect(const psd_set *whole, const uint32_t *chosen, size_t count) {
    enum { CACHE_LINE = 8, MOST_NUMBERS = 128 }; /* the processor finds the rest of a long row */
    const psdlab_observations *data = &whole->data;
    size_t size = whole->form->input_size ? whole->form->input_size(data) : 0;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(data->targets + chosen[i]);
        if (size == 0)
            __builtin_prefetch(data->pairs + chosen[i]);
        for (size_t at = 0; size && at < psd_min(size, MOST_NUMBERS) + CACHE_LINE - 1;
             at += CACHE_LINE)
            __builtin_prefetch(data->inputs + chosen[i] * size + psd_min(at, size - 1), 0, 2);
    }
}

double psd_minibatch_prune(psd_minibatch *batch, const psd_matrix *companion) {
    psdlab_observations *data = &batch->set.data;
    if (!data->relations || batch->set.form != &psd_vectors)
        return 1;
    psd_matrix x = psd_view(batch->copies.inputs, data->dim, data->count),
               z = batch->state.embedding;
    double *residuals = batch->state.residuals;
    for (size_t i = 0; i < data->count; i++) {
        if (residuals[i] != 0)
            continue;
        do /* the last with a residual takes its place */
            data->count--;
        while (data->count > i && residuals[data->count] == 0);
        if (data->count == i)
            break;
        psd_copy(psd_columns(x, i, 1), psd_columns(x, data->count, 1));
        psd_copy(psd_columns(z, i, 1), psd_columns(z, data->count, 1));
        if (companion)
            psd_copy(psd_columns(*companion, i, 1), psd_columns(*companion, data->count, 1));
        residuals[i] = residuals[data->count];
    }
    return (double)data->count / (double)x.cols;
}
