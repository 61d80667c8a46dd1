#include "support/problems.h"

#include "base/kernels.h"

#include <string.h>

bool use_variant(size_t index) {
    psd_kernels = psd_kernel_variant(psd_kernel_variant(index) ? index : 0);
    return psd_kernel_variant(index) != NULL;
}

double *gaussians(psd_arena *arena, psdlab_random *random, size_t count) {
    double *values = psd_take(arena, double, count);
    psdlab_random_gaussians(random, count, values);
    return values;
}

double *copy_of(psd_arena *arena, const double *values, size_t count) {
    return memcpy(psd_take(arena, double, count), values, count * sizeof(double));
}

double *naive_product(psd_arena *arena, const double *a, const double *b, size_t rows, size_t depth,
                      size_t cols) {
    double *c = psd_take(arena, double, rows *cols);
    for (size_t j = 0; j < cols; j++)
        for (size_t k = 0; k < depth; k++)
            for (size_t i = 0; i < rows; i++)
                c[j * rows + i] += a[k * rows + i] * b[j * depth + k];
    return c;
}

double *naive_transpose(psd_arena *arena, const double *a, size_t rows, size_t cols) {
    double *transposed = psd_take(arena, double, rows *cols);
    for (size_t i = 0; i < rows * cols; i++)
        transposed[i % rows * cols + i / rows] = a[i];
    return transposed;
}

double *naive_w(psd_arena *arena, const double *factor, size_t dim, size_t rank) {
    return naive_product(arena, factor, naive_transpose(arena, factor, dim, rank), dim, rank, dim);
}

double *naive_x(psd_arena *arena, const psdlab_observations *data, size_t i) {
    size_t dim = data->dim;
    if (data->form == PSDLAB_MATRICES)
        return copy_of(arena, data->inputs + i * dim * dim, dim * dim);
    double *x = psd_take(arena, double, dim);
    for (size_t k = 0; k < dim; k++) {
        if (data->form == PSDLAB_VECTORS)
            x[k] = data->inputs[i * dim + k];
        else if (data->form == PSDLAB_POINT_PAIRS)
            x[k] = data->inputs[data->pairs[i].first * dim + k] -
                   data->inputs[data->pairs[i].second * dim + k];
        else
            x[k] = (k == data->pairs[i].first) - (k == data->pairs[i].second);
    }
    return naive_w(arena, x, dim, 1);
}

static double trace_of_product(const double *w, const double *x, size_t dim) {
    double trace = 0;
    for (size_t k = 0; k < dim * dim; k++)
        trace += w[k] * x[k];
    return trace;
}

double naive_cost(const psdlab_observations *data, const double *w, double *mean_s) {
    size_t dim = data->dim;
    double sum = 0;
    if (mean_s)
        memset(mean_s, 0, dim * dim * sizeof(double));
    for (size_t i = 0; i < data->count; i++) {
        PSD_ARENA(arena);
        const double *x = naive_x(&arena, data, i);
        double e = trace_of_product(w, x, dim) - data->targets[i];
        int relation = data->relations ? (int)data->relations[i] : PSDLAB_EQUAL;
        if ((relation == PSDLAB_AT_MOST && e <= 0) || (relation == PSDLAB_AT_LEAST && e >= 0))
            continue;
        sum += e * e;
        for (size_t k = 0; mean_s && k < dim * dim; k++)
            mean_s[k] += e * (x[k] + x[k % dim * dim + k / dim]) / 2 / (double)data->count;
    }
    return sum / 2 / (double)data->count;
}

psdlab_observations random_observations(psd_arena *arena, psdlab_random *random, psdlab_form form,
                                        size_t dim, size_t count, size_t rank, const double *truth,
                                        bool inequalities) {
    size_t points = form == PSDLAB_INDEX_PAIRS ? dim : 3 * dim + 20;
    size_t sizes[] = {count * dim * dim, count * dim, points * dim, 0};
    psdlab_pair *pairs = psd_take(arena, psdlab_pair, count);
    double *targets = psd_take(arena, double, count);
    int8_t *relations = psd_take(arena, int8_t, count);
    psdlab_observations data = {form,   dim,   count,   gaussians(arena, random, sizes[form]),
                                points, pairs, targets, inequalities ? relations : NULL};
    const double *w = naive_w(arena, truth, dim, rank);
    for (size_t i = 0; i < count; i++) {
        PSD_ARENA(scratch);
        pairs[i].first = psdlab_random_below(random, (uint32_t)points);
        pairs[i].second = psdlab_random_below(random, (uint32_t)points);
        relations[i] = (int8_t)((int)(i % 3) - 1);
        targets[i] = trace_of_product(w, naive_x(&scratch, &data, i), dim);
    }
    return data;
}
