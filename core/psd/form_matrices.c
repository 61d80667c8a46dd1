/* A general X. With Z = Gᵀ: ŷ = ⟨X, ZᵀZ⟩. The scratch is one d × d matrix. */
#include "psd/form.h"

static size_t input_size(const psdlab_observations *data) {
    return data->dim * data->dim;
}

static psd_matrix take_scratch(psd_arena *arena, const psdlab_observations *data, size_t rank) {
    (void)rank;
    return psd_take_matrix(arena, data->dim, data->dim);
}

/* Each X, and the scratch, as one long column. */
static psd_matrix flat_inputs(const psdlab_observations *data) {
    return psd_view(data->inputs, input_size(data), data->count);
}

static psd_matrix flat_scratch(const psd_set *set) {
    return psd_view(set->scratch.at, input_size(&set->data), 1);
}

/* outᵢ = ⟨Sᵢ, ZᵀV⟩ = ⟨Xᵢ, Sym(ZᵀV)⟩ */
static void inner(double *out, const psd_set *set, psd_matrix z, psd_matrix v) {
    psd_multiply_tn(set->scratch, z, v);
    psd_symmetrise(set->scratch);
    psd_multiply_tn(psd_view(out, set->data.count, 1), flat_inputs(&set->data), flat_scratch(set));
}

static void predict(double *predictions, const psd_set *set, psd_matrix z) {
    inner(predictions, set, z, z);
}

static void expand(double *cross, double *square, const psd_set *set, psd_matrix z, psd_matrix v) {
    inner(cross, set, z, v);
    inner(square, set, v, v);
}

static void pull_back(psd_matrix out, double scale, const psd_set *set, psd_matrix z,
                      const double *weights) {
    psd_multiply_nn(flat_scratch(set), PSD_SET, 1, flat_inputs(&set->data),
                    psd_view(weights, set->data.count, 1));
    psd_symmetrise(set->scratch);
    psd_multiply_nt(out, PSD_ADD, scale, set->scratch, z);
}

static void gather(psd_gathered to, const psdlab_observations *data, const uint32_t *chosen,
                   size_t count) {
    psd_gather_columns(to.inputs, flat_inputs(data), chosen, count);
}

const psd_form psd_matrices = {
    .point_count = psd_dim_of,
    .input_size = input_size,
    .take_scratch = take_scratch,
    .embed = psd_embed_rows,
    .predict = predict,
    .expand = expand,
    .pull_back = pull_back,
    .gather = gather,
    .gathered_as = &psd_matrices,
};
