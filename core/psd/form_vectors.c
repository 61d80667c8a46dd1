/* X = x xᵀ. With z = Gᵀx: ŷ = ‖z‖², and S G = x zᵀ. */
#include "psd/form.h"

#include <string.h>

enum { BLOCK = 64 };

size_t psd_dim_of(const psdlab_observations *data) {
    return data->dim;
}

static psd_matrix take_scratch(psd_arena *arena, const psdlab_observations *data, size_t rank) {
    (void)data;
    return psd_take_padded(arena, rank, BLOCK);
}

void psd_embed_inputs(psd_matrix z, const psd_set *set, psd_matrix g) {
    psd_multiply_tn(z, g, psd_view(set->data.inputs, set->data.dim, z.cols));
}

static void predict(double *predictions, const psd_set *set, psd_matrix z) {
    (void)set;
    psd_kernels->column_dots(predictions, &z, &z);
}

static void expand(double *cross, double *square, const psd_set *set, psd_matrix z, psd_matrix v) {
    (void)set;
    psd_kernels->column_dots(cross, &z, &v);
    psd_kernels->column_dots(square, &v, &v);
}

static void pull_back(psd_matrix out, double scale, const psd_set *set, psd_matrix z,
                      const double *weights) {
    psd_matrix inputs = psd_view(set->data.inputs, set->data.dim, z.cols);
    for (size_t first = 0; first < z.cols; first += BLOCK) {
        size_t count = psd_min(BLOCK, z.cols - first);
        psd_matrix block = psd_columns(z, first, count);
        psd_matrix weighted = psd_columns(set->scratch, 0, count);
        psd_kernels->scale_columns(&weighted, &block, weights + first);
        psd_multiply_nt(out, PSD_ADD, scale, psd_columns(inputs, first, count), weighted);
    }
}

void psd_gather_columns(double *to, psd_matrix from, const uint32_t *chosen, size_t count) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * from.rows, psd_column(from, chosen[i]), from.rows * sizeof(double));
}

static void gather(psd_gathered to, const psdlab_observations *data, const uint32_t *chosen,
                   size_t count) {
    psd_gather_columns(to.inputs, psd_view(data->inputs, data->dim, data->count), chosen, count);
}

const psd_form psd_vectors = {
    .column_per_observation = true,
    .input_size = psd_dim_of,
    .take_scratch = take_scratch,
    .embed = psd_embed_inputs,
    .predict = predict,
    .expand = expand,
    .pull_back = pull_back,
    .gather = gather,
    .gathered_as = &psd_vectors,
};
