#include "auto/pair_whitening.h"

#include "auto/learner.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 512, MOST_TERMS = 20000 };

size_t psd_pair_width(const psd_table *table) {
    enum { MOST_DIRECT = 2048, FEWEST_AXES = 128, ROWS_PER_AXIS = 16, MOST_ENTRIES = 1 << 22 };
    if (table->dim <= MOST_DIRECT)
        return table->dim;
    size_t width = psd_min(table->count, psd_max(MOST_ENTRIES / table->dim, FEWEST_AXES));
    /* The weak principal directions of sparse rows each follow a few rows, and no new ones. */
    return table->row_starts ? psd_min(width, psd_max(table->count / ROWS_PER_AXIS, 64)) : width;
}

static psdlab_status load(psd_floats points, const psd_pair_scatters *scatters, psd_subset set) {
    if (scatters->basis.at)
        return psd_project(points, scatters->basis, set);
    psd_gather(points, set);
    for (size_t i = 0; i < set.count; i++)
        for (size_t j = 0; j < points.rows; j++)
            psd_float_column(points, i)[j] *= scatters->weights[j];
    return psd_check_interrupt();
}

/* sum += scale · Σ (x − y)(x − y)ᵀ/2, which on random pairs estimates the covariance. */
static psdlab_status add_pairs(psd_floats sum, float scale, const psd_pair_scatters *scatters,
                               const psd_table *table, psd_pairs pairs) {
    PSD_ARENA(arena);
    psd_floats points = psd_take_floats(&arena, sum.rows, 2 * psd_min(BLOCK, pairs.count));
    psdlab_status status = psd_arena_status(&arena);
    for (size_t first = 0; first < pairs.count && !status; first += BLOCK) {
        uint32_t rows[2 * BLOCK];
        size_t count = psd_min(BLOCK, pairs.count - first);
        for (size_t p = 0; p < count; p++) {
            rows[p] = pairs.at[first + p].first;
            rows[count + p] = pairs.at[first + p].second;
        }
        status = load(psd_float_columns(points, 0, 2 * count), scatters,
                      (psd_subset){table, rows, 2 * count});
        cblas_saxpy((int)(count * sum.rows), -1, psd_float_column(points, count), 1, points.at, 1);
        psd_float_outer_products(sum, scale / 2, psd_float_columns(points, 0, count));
    }
    return status;
}

/* sum += scale · Σ (x − mean)(x − mean)ᵀ, where each block of rows has its own mean. */
static psdlab_status add_rows(psd_floats sum, float scale, const psd_pair_scatters *scatters,
                              psd_subset set) {
    PSD_ARENA(arena);
    psd_floats points = psd_take_floats(&arena, sum.rows, psd_min(BLOCK, set.count));
    double *mean = psd_take(&arena, double, sum.rows);
    psdlab_status status = psd_arena_status(&arena);
    for (size_t first = 0; first < set.count && !status; first += BLOCK) {
        psd_subset block = psd_some_rows(set, first, BLOCK);
        points.cols = block.count;
        status = load(points, scatters, block);
        psd_float_centre(points, mean);
        psd_float_outer_products(sum, scale, points);
    }
    return status;
}

/* T pools the rows' covariance with the dissimilar pairs. With no similar pair, S is that
 * covariance. */
static psdlab_status add_up(const psd_pair_scatters *s, const psd_training *training) {
    psd_subset set = psd_some_rows(training->rows, 0, MOST_TERMS);
    psd_pairs similar = training->links.similar, dissimilar = training->links.dissimilar;
    similar.count = psd_min(similar.count, MOST_TERMS);
    dissimilar.count = psd_min(dissimilar.count, MOST_TERMS);
    float share = 1 / (float)(set.count + dissimilar.count);
    psdlab_status status =
        similar.count ? add_pairs(s->within, 1 / (float)similar.count, s, set.table, similar)
                      : add_rows(s->within, 1 / (float)set.count, s, set);
    if (status || (status = add_rows(s->between, share, s, set)) ||
        (status = add_pairs(s->between, share, s, set.table, dissimilar)))
        return status;
    cblas_saxpy((int)(s->within.rows * s->within.cols), -1, s->within.at, 1, s->between.at, 1);
    return PSDLAB_OK;
}

psdlab_status psd_find_pair_scatters(psd_pair_scatters *scatters, psd_arena *arena,
                                     const psd_training *training, bool is_raw, psd_subset span,
                                     psdlab_random random) {
    const psd_table *table = training->rows.table;
    size_t dim = table->dim, side = psd_pair_width(table);
    *scatters = (psd_pair_scatters){{NULL, dim, dim}, .weights = psd_take(arena, float, dim)};
    if (side < dim)
        span = training->rows;
    if (span.count) {
        side = psd_min(side, span.count);
        scatters->basis = psd_take_floats(arena, side, dim);
    }
    scatters->within = psd_take_floats(arena, side, side);
    scatters->between = psd_take_floats(arena, side, side);
    psdlab_status status = psd_arena_status(arena);
    if (status)
        return status;
    double least = table->scales[psd_argmin(table->scales, dim)];
    /* The floor keeps products from being subnormal, which is slow. */
    for (size_t j = 0; j < dim; j++)
        scatters->weights[j] = is_raw ? (float)fmax(least / table->scales[j], 1e-8) : 1;
    if (scatters->basis.at)
        status = psd_find_subspace(scatters->basis, span, scatters->weights, &random);
    return status ? status : add_up(scatters, training);
}

psdlab_status psd_find_pair_axes(psd_pair_axes *axes, psd_arena *arena,
                                 const psd_pair_scatters *scatters, double shrinkage, size_t most) {
    PSD_ARENA(scratch);
    psd_floats basis = scatters->basis;
    size_t side = basis.rows, count = psd_min(most, side), bytes = side * side * sizeof(float);
    *axes = (psd_pair_axes){psd_take_floats(arena, count, basis.cols),
                            psd_take(arena, float, count), 0};
    psd_floats vectors = {psd_take_copy(&scratch, scatters->between.at, bytes), side, side};
    psd_floats within = {psd_take_copy(&scratch, scatters->within.at, bytes), side, side};
    psd_floats top = basis.at ? psd_take_floats(&scratch, count, side) : axes->map;
    float *values = psd_take(&scratch, float, side);
    if (arena->exhausted || scratch.exhausted)
        return psd_arena_status(arena->exhausted ? arena : &scratch);
    psd_shrink(within, vectors, shrinkage);
    int n = (int)side;
    if (LAPACKE_ssygvd(LAPACK_COL_MAJOR, 1, 'V', 'L', n, vectors.at, n, within.at, n, values) != 0)
        return psd_fail(PSDLAB_NUMERICAL, "the pairs' scatter could not be factorised");
    axes->noise = fmaxf(-values[0], 0);
    for (size_t k = 0; k < count; k++) {
        const float *vector = psd_float_column(vectors, side - 1 - k);
        float sign = copysignf(1, vector[cblas_isamax(n, vector, 1)]);
        axes->ratios[k] = values[side - 1 - k];
        for (size_t j = 0; j < side; j++)
            psd_float_column(top, j)[k] = sign * vector[j] * (basis.at ? 1 : scatters->weights[j]);
    }
    if (basis.at)
        psd_float_product(axes->map, PSD_SET, 1, top, basis, PSD_NN);
    return psd_check_interrupt();
}

size_t psd_emphasise(psd_floats to, psd_floats from, const psd_pair_axes *axes,
                     psd_emphasis emphasis) {
    size_t used = 0;
    float noise = emphasis == PSD_SOFT ? axes->noise : 0;
    for (size_t k = 0; k < from.rows; k++) {
        float ratio = (axes->ratios[k] + hypotf(axes->ratios[k], noise)) / 2;
        bool is_even = emphasis == PSD_EVEN || axes->ratios[0] <= 0;
        float length = is_even ? 1 : sqrtf(ratio / (1 + ratio));
        used += length > 0;
        for (size_t j = 0; j < from.cols; j++)
            psd_float_column(to, j)[k] = length * psd_float_column(from, j)[k];
    }
    return used;
}
