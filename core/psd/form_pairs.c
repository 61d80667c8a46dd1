/* X = (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ, and the same with unit vectors eᵢ for points. The points are embedded
 * once, so a pair costs O(r): ŷ = ‖zᵢ − zⱼ‖². Residuals become a force fᵢ on each embedded point,
 * and Σ e S G = Σ xᵢ fᵢᵀ. The scratch holds the forces. */
#include "psd/active_set.h"
#include "psd/form.h"

static void predict(double *predictions, const psd_set *set, psd_matrix z) {
    psd_kernels->pair_distances(predictions, &z, set->data.pairs, set->data.count);
}

static void expand(double *cross, double *square, const psd_set *set, psd_matrix z, psd_matrix v) {
    psd_kernels->pair_products(cross, square, &z, &v, set->data.pairs, set->data.count);
}

static psd_matrix forces(const psd_set *set, psd_matrix z, const double *weights) {
    psd_zero(set->scratch.at, z.stride * z.cols);
    psd_kernels->pair_forces(&set->scratch, &z, set->data.pairs, weights, set->data.count);
    return set->scratch;
}

/* ---- Points ---- */

static size_t point_count(const psdlab_observations *data) {
    return data->point_count;
}

static psd_matrix take_point_forces(psd_arena *arena, const psdlab_observations *data,
                                    size_t rank) {
    return psd_take_padded(arena, rank, data->point_count);
}

static void pull_back_points(psd_matrix out, double scale, const psd_set *set, psd_matrix z,
                             const double *weights) {
    psd_matrix points = psd_view(set->data.inputs, set->data.dim, z.cols);
    psd_multiply_nt(out, PSD_ADD, scale, points, forces(set, z, weights));
}

static void gather_differences(psd_gathered to, const psdlab_observations *data,
                               const uint32_t *chosen, size_t count) {
    psd_matrix points = psd_view(data->inputs, data->dim, data->point_count);
    for (size_t i = 0; i < count; i++) {
        psdlab_pair pair = data->pairs[chosen[i]];
        psd_add_scaled(to.inputs + i * data->dim, psd_column(points, pair.first), -1,
                       psd_column(points, pair.second), data->dim);
    }
}

const psd_form psd_point_pairs = {
    .point_count = point_count,
    .take_scratch = take_point_forces,
    .embed = psd_embed_inputs,
    .predict = predict,
    .expand = expand,
    .pull_back = pull_back_points,
    .gather = gather_differences,
    .gathered_as = &psd_vectors,
    .take_evaluator = psd_take_active_set,
};

/* ---- A mini-batch of index pairs, which touches two rows of G for each and no others ---- */

static psd_matrix take_nothing(psd_arena *arena, const psdlab_observations *data, size_t rank) {
    (void)data;
    return psd_take_padded(arena, rank, 0);
}

static void embed_row_differences(psd_matrix z, const psd_set *set, psd_matrix g) {
    for (size_t p = 0; p < z.cols; p++) {
        psdlab_pair pair = set->data.pairs[p];
        for (size_t k = 0; k < z.rows; k++)
            psd_column(z, p)[k] = psd_column(g, k)[pair.first] - psd_column(g, k)[pair.second];
    }
}

static void predict_norms(double *predictions, const psd_set *set, psd_matrix z) {
    psd_vectors.predict(predictions, set, z);
}

static void pull_back_two_rows(psd_matrix out, double scale, const psd_set *set, psd_matrix z,
                               const double *weights) {
    for (size_t p = 0; p < z.cols; p++) {
        psdlab_pair pair = set->data.pairs[p];
        for (size_t k = 0; k < z.rows && weights[p] != 0; k++) {
            double force = scale * weights[p] * psd_column(z, p)[k];
            psd_column(out, k)[pair.first] += force;
            psd_column(out, k)[pair.second] -= force;
        }
    }
}

static double two_rows_norm(const psd_set *set, psd_matrix z, const double *weights) {
    (void)set;
    double sum = 0;
    for (size_t p = 0; p < z.cols; p++)
        sum += 2 * weights[p] * weights[p] * psd_dot(psd_column(z, p), psd_column(z, p), z.rows);
    return sum;
}

static const psd_form few_index_pairs = {
    .column_per_observation = true,
    .take_scratch = take_nothing,
    .embed = embed_row_differences,
    .predict = predict_norms,
    .pull_back = pull_back_two_rows,
    .sparse_norm = two_rows_norm,
};

/* ---- Indices ---- */

static psd_matrix take_row_forces(psd_arena *arena, const psdlab_observations *data, size_t rank) {
    return psd_take_padded(arena, rank, data->dim);
}

void psd_embed_rows(psd_matrix z, const psd_set *set, psd_matrix g) {
    (void)set;
    psd_transpose(z, PSD_SET, 1, g);
}

static void pull_back_rows(psd_matrix out, double scale, const psd_set *set, psd_matrix z,
                           const double *weights) {
    psd_transpose(out, PSD_ADD, scale, forces(set, z, weights));
}

static void gather_pairs(psd_gathered to, const psdlab_observations *data, const uint32_t *chosen,
                         size_t count) {
    for (size_t i = 0; i < count; i++)
        to.pairs[i] = data->pairs[chosen[i]];
}

const psd_form psd_index_pairs = {
    .point_count = psd_dim_of,
    .take_scratch = take_row_forces,
    .embed = psd_embed_rows,
    .predict = predict,
    .expand = expand,
    .pull_back = pull_back_rows,
    .gather = gather_pairs,
    .gathered_as = &few_index_pairs,
    .take_evaluator = psd_take_active_set,
};
