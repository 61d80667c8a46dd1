/* Solves T v = λ ((1 − a) S + a m I) v, for the total scatter T, the scatter S within classes and
 * the shrinkage a. m = Tr(S²)/Tr(S) is the variance that most of S's trace lies at; unlike the
 * mean variance, it does not fall with each dead or duplicate column. */
#include "auto/learner.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 1024, MOST_SCATTER_ROWS = 20000, MOST_DIRECT = 1024 };

/* The space in which the scatter is taken: the span of a basis or, if `basis.at` is NULL, all of
 * the weighted columns. */
typedef struct {
    psd_floats basis;
    const float *weights;
} scatter_space;

static psdlab_status find_space(scatter_space *space, psd_arena *arena, psd_subset set,
                                size_t width, psdlab_random *random) {
    size_t dim = set.table->dim, used = 0;
    size_t reduced = psd_min(set.count, width + width / 2);
    for (size_t j = 0; j < dim; j++)
        used += space->weights[j] != 0;
    bool direct = used <= reduced || (used <= MOST_DIRECT && 3 * used <= set.count);
    space->basis = (psd_floats){NULL, dim, dim};
    if (direct && (used == dim || used == 0))
        return PSDLAB_OK;
    space->basis = psd_take_floats(arena, direct ? used : reduced, dim);
    if (!space->basis.at)
        return psd_arena_status(arena);
    if (!direct)
        return psd_find_subspace(space->basis, set, space->weights, random);
    for (size_t j = 0, k = 0; j < dim; j++)
        if (space->weights[j] != 0)
            psd_float_column(space->basis, j)[k++] = space->weights[j];
    return PSDLAB_OK;
}

static psdlab_status load(psd_floats points, const scatter_space *space, psd_subset set) {
    if (space->basis.at)
        return psd_project(points, space->basis, set);
    psd_gather(points, set);
    return psd_check_interrupt();
}

/* Welford's update. A point's deviation from its class's mean so far, times √(n/(n + 1)), is what
 * it adds to the scatter. So one pass is enough, and a tight class far from the origin loses no
 * digits. */
static void welford_update(float *point, float *mean, float *size, size_t dim) {
    cblas_saxpy((int)dim, -1, mean, 1, point, 1);
    *size += 1;
    cblas_saxpy((int)dim, 1 / *size, point, 1, mean, 1);
    cblas_sscal((int)dim, sqrtf(1 - 1 / *size), point, 1);
}

/* Fills the lower triangles of the two scatter matrices. */
static psdlab_status find_scatters(psd_floats total, psd_floats within, const scatter_space *space,
                                   psd_subset set) {
    PSD_ARENA(arena);
    size_t dim = total.rows, classes = set.table->class_count;
    psd_floats points = psd_take_floats(&arena, dim, psd_min(BLOCK, set.count));
    psd_floats means = psd_take_floats(&arena, dim, classes);
    float *sizes = psd_take(&arena, float, classes), *centre = psd_take(&arena, float, dim);
    float per_row = 1 / (float)set.count;
    psdlab_status status = psd_arena_status(&arena);
    for (size_t first = 0; first < set.count && !status; first += BLOCK) {
        psd_subset block = psd_some_rows(set, first, BLOCK);
        points.cols = block.count;
        status = load(points, space, block);
        for (size_t i = 0; i < block.count; i++) {
            uint32_t c = psd_class_of(block, i);
            welford_update(psd_float_column(points, i), psd_float_column(means, c), sizes + c, dim);
        }
        psd_float_outer_products(within, per_row, points);
    }
    if (status)
        return status;
    for (size_t c = 0; c < classes; c++)
        cblas_saxpy((int)dim, sizes[c] * per_row, psd_float_column(means, c), 1, centre, 1);
    for (size_t c = 0; c < classes; c++) {
        cblas_saxpy((int)dim, -1, centre, 1, psd_float_column(means, c), 1);
        cblas_sscal((int)dim, sqrtf(sizes[c]), psd_float_column(means, c), 1);
    }
    memcpy(total.at, within.at, dim * dim * sizeof(float));
    psd_float_outer_products(total, per_row, means);
    for (size_t j = 0; j < dim && !space->basis.at; j++)
        for (size_t i = j; i < dim; i++) {
            psd_float_column(total, j)[i] *= space->weights[i] * space->weights[j];
            psd_float_column(within, j)[i] *= space->weights[i] * space->weights[j];
        }
    return PSDLAB_OK;
}

void psd_shrink(psd_floats within, psd_floats total, double shrinkage) {
    double trace = 0, squares = 0, total_trace = 0;
    for (size_t j = 0; j < within.rows; j++) {
        const float *column = psd_float_column(within, j);
        trace += column[j];
        total_trace += psd_float_column(total, j)[j];
        for (size_t i = j; i < within.rows; i++)
            squares += (i == j ? 1.0 : 2.0) * column[i] * column[i];
    }
    /* Classes may have no scatter at all, as when each has one member. */
    double target = fmax(trace > 0 ? squares / trace : 0, 1e-3 * total_trace / (double)total.rows);
    for (size_t j = 0; j < within.rows; j++) {
        float *column = psd_float_column(within, j);
        cblas_sscal((int)(within.rows - j), (float)(1 - shrinkage), column + j, 1);
        column[j] += (float)(shrinkage * (target > 1e-25 ? target : 1));
    }
}

psdlab_status psd_find_whitening(psd_whitening *whitening, psd_arena *arena, psd_subset set,
                                 const float *weights, double shrinkage, size_t width,
                                 psdlab_random *random) {
    PSD_ARENA(scratch);
    scatter_space space = {.weights = weights};
    psdlab_status status = find_space(&space, &scratch, set, width, random);
    size_t side = space.basis.rows, dim = set.table->dim;
    width = psd_min(width, side);
    *whitening = (psd_whitening){psd_take_floats(arena, width, dim), psd_take(arena, float, width)};
    psd_floats total = psd_take_floats(&scratch, side, side);
    psd_floats within = psd_take_floats(&scratch, side, side);
    psd_floats top = space.basis.at ? psd_take_floats(&scratch, width, side) : whitening->map;
    float *values = psd_take(&scratch, float, side);
    if (status || (status = psd_arena_status(arena)) || (status = psd_arena_status(&scratch)) ||
        (status = find_scatters(total, within, &space, psd_some_rows(set, 0, MOST_SCATTER_ROWS))))
        return status;
    psd_shrink(within, total, shrinkage);
    int n = (int)side;
    if (LAPACKE_ssygvd(LAPACK_COL_MAJOR, 1, 'V', 'L', n, total.at, n, within.at, n, values) != 0)
        return psd_fail(PSDLAB_NUMERICAL, "the rows' scatter could not be factorised");
    for (size_t k = 0; k < width; k++) {
        const float *vector = psd_float_column(total, side - 1 - k);
        /* With a fixed sign, rounding cannot flip a coordinate relative to the noise it gets later.
         */
        float sign = copysignf(1, vector[cblas_isamax(n, vector, 1)]);
        whitening->variances[k] = fmaxf(values[side - 1 - k], 0);
        for (size_t j = 0; j < side; j++)
            psd_float_column(top, j)[k] = sign * vector[j] * (space.basis.at ? 1 : weights[j]);
    }
    if (space.basis.at)
        psd_float_product(whitening->map, PSD_SET, 1, top, space.basis, PSD_NN);
    return PSDLAB_OK;
}
