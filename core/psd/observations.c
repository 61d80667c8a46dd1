#include "psd/observations.h"

#include <limits.h>
#include <math.h>

enum { BLOCK = 512 }; /* observations between two checks of the limit */

/* A cost below this multiple of its limit is computed in full, so that a line search can use it. */
static const double FAR_BEYOND = 2;

static const psd_form *const forms[] = {
    [PSDLAB_MATRICES] = &psd_matrices,
    [PSDLAB_VECTORS] = &psd_vectors,
    [PSDLAB_POINT_PAIRS] = &psd_point_pairs,
    [PSDLAB_INDEX_PAIRS] = &psd_index_pairs,
};

static psdlab_status check_pairs(const psdlab_observations *data, size_t point_count) {
    if (data->count && !data->pairs)
        return psd_invalid("pairs is NULL");
    if (point_count > INT_MAX)
        return psd_invalid("point_count must be below 2^31");
    for (size_t p = 0; p < data->count; p++)
        if (data->pairs[p].first >= point_count || data->pairs[p].second >= point_count)
            return psd_invalid("pairs holds an index past the last point");
    return PSDLAB_OK;
}

psdlab_status psd_check_observations(const psdlab_observations *data, size_t rank) {
    psdlab_status status = psd_check_shape(data->dim, rank);
    if (status)
        return status;
    if ((size_t)data->form >= sizeof forms / sizeof *forms)
        return psd_invalid("form is not one of the four");
    if (data->count > INT_MAX)
        return psd_invalid("count must be below 2^31");
    if (data->form != PSDLAB_INDEX_PAIRS && !data->inputs)
        return psd_invalid("inputs is NULL");
    for (size_t i = 0; data->relations && i < data->count; i++)
        if (data->relations[i] < PSDLAB_AT_LEAST || data->relations[i] > PSDLAB_AT_MOST)
            return psd_invalid("relations holds a value other than -1, 0 and 1");
    const psd_form *form = forms[data->form];
    return form->input_size ? PSDLAB_OK : check_pairs(data, form->point_count(data));
}

bool psd_observations_finite(const psdlab_observations *data) {
    const psd_form *form = forms[data->form];
    size_t inputs = form->input_size                   ? form->input_size(data) * data->count
                    : data->form == PSDLAB_POINT_PAIRS ? data->dim * data->point_count
                                                       : 0;
    return psd_all_finite(data->inputs, inputs) && psd_all_finite(data->targets, data->count);
}

psd_set psd_view_set(const psdlab_observations *data) {
    return (psd_set){.data = *data, .form = forms[data->form]};
}

psd_set psd_take_set(psd_arena *arena, const psdlab_observations *data, size_t rank) {
    psd_set set = psd_view_set(data);
    set.scratch = set.form->take_scratch(arena, data, rank);
    return set;
}

psd_set psd_slice(const psd_set *set, size_t first, size_t most) {
    psd_set part = *set;
    part.data.count = psd_min(most, set->data.count - first);
    part.data.targets += first;
    if (part.data.relations)
        part.data.relations += first;
    if (set->form->input_size)
        part.data.inputs += first * set->form->input_size(&set->data);
    else
        part.data.pairs += first;
    return part;
}

/* The columns of an embedding that the observations from `first` on read. */
static psd_matrix embedding_of(const psd_set *part, psd_matrix embedding, size_t first) {
    return part->form->column_per_observation ? psd_columns(embedding, first, part->data.count)
                                              : embedding;
}

psd_state psd_take_state(psd_arena *arena, const psd_set *set, size_t rank) {
    const psd_form *form = set->form;
    size_t count = set->data.count;
    size_t columns = form->column_per_observation ? count : form->point_count(&set->data);
    return (psd_state){psd_take_padded(arena, rank, columns), psd_take(arena, double, count),
                       psd_take(arena, double, count)};
}

static double cost_of(const psd_set *set, double sum_of_squares) {
    return sum_of_squares / (2 * (double)psd_max(set->data.count, 1));
}

static double find_residuals(double *residuals, const psd_set *set, const double *predictions) {
    const psdlab_observations *data = &set->data;
    return psd_kernels->residuals(residuals, predictions, data->targets, data->relations,
                                  data->count);
}

/* Σ e², stopping once it exceeds `limit`. Without g.at, the state's embedding is used as it is. */
static double sum_squares(const psd_state *state, const psd_set *set, psd_matrix g, double limit) {
    const psd_form *form = set->form;
    if (g.at && !form->column_per_observation)
        form->embed(state->embedding, set, g);
    double sum = 0;
    for (size_t first = 0; first < set->data.count && !(sum > limit); first += BLOCK) {
        psd_set part = psd_slice(set, first, BLOCK);
        psd_matrix z = embedding_of(&part, state->embedding, first);
        if (g.at && form->column_per_observation)
            form->embed(z, &part, g);
        form->predict(state->predictions + first, &part, z);
        sum += find_residuals(state->residuals + first, &part, state->predictions + first);
    }
    return sum;
}

double psd_evaluate(const psd_state *state, const psd_set *set, psd_matrix g, double limit) {
    double sum_limit = FAR_BEYOND * limit / cost_of(set, 1),
           sum = sum_squares(state, set, g, sum_limit);
    return sum > sum_limit ? INFINITY : cost_of(set, sum);
}

double psd_evaluate_embedded(const psd_state *state, const psd_set *set, double limit) {
    return psd_evaluate(state, set, (psd_matrix){0}, limit);
}

void psd_add_product(psd_matrix out, double scale, const psd_set *set, const psd_state *state) {
    if (set->data.count)
        set->form->pull_back(out, scale / (double)set->data.count, set,
                             embedding_of(set, state->embedding, 0), state->residuals);
}

/* Whether the fused pass applies. A larger factor leaves the cache, and whole products are quicker.
 */
static bool suits_fused_pass(const psd_set *set, size_t rank) {
    return set->form == &psd_vectors && rank < 64 && set->data.dim * rank < 1 << 18;
}

psd_pass_memory psd_take_pass(psd_arena *arena, const psd_set *set, size_t rank) {
    if (suits_fused_pass(set, rank))
        return (psd_pass_memory){.vectors = psd_take_vector_pass(arena, &set->data, rank)};
    return (psd_pass_memory){.state = psd_take_state(arena, set, rank)};
}

double psd_pass(psd_matrix product, const psd_pass_memory *pass, const psd_set *set, psd_matrix g) {
    if (suits_fused_pass(set, g.cols))
        return cost_of(set,
                       psd_pass_vectors(product, cost_of(set, 2), &pass->vectors, &set->data, g));
    double cost = psd_evaluate(&pass->state, set, g, INFINITY);
    if (product.at) {
        psd_zero(product.at, product.rows * product.cols);
        psd_add_product(product, 1, set, &pass->state);
    }
    return cost;
}

psd_line psd_take_line(psd_arena *arena, const psd_set *set, size_t rank) {
    psd_state room = psd_take_state(arena, set, rank);
    return (psd_line){room.embedding, room.predictions, room.residuals};
}

void psd_line_start(const psd_line *line, const psd_set *set, const psd_state *state,
                    psd_matrix d) {
    set->form->embed(line->embedding, set, d);
    set->form->expand(line->cross, line->square, set, state->embedding, line->embedding);
}

double psd_line_cost(const psd_line *line, const psd_set *set, const psd_state *state, double step,
                     double limit) {
    double sum = 0, values[BLOCK];
    for (size_t first = 0; first < set->data.count; first += BLOCK) {
        psd_set part = psd_slice(set, first, BLOCK);
        psd_kernels->quadratics(values, state->predictions + first, line->cross + first,
                                line->square + first, step, part.data.count);
        sum += find_residuals(values, &part, values);
        if (cost_of(set, sum) > FAR_BEYOND * limit)
            return INFINITY;
    }
    return cost_of(set, sum);
}

void psd_line_advance(const psd_state *state, const psd_line *line, const psd_set *set,
                      double step) {
    psd_matrix z = state->embedding;
    psd_add_scaled(z.at, z.at, -step, line->embedding.at, z.stride * z.cols);
    psd_kernels->quadratics(state->predictions, state->predictions, line->cross, line->square, step,
                            set->data.count);
    find_residuals(state->residuals, set, state->predictions);
}
