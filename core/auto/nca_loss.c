/* With wᵢⱼ = pᵢⱼ ([same class] − pᵢ)/(pᵢ + floor), whose sum over j is 0, the gradient at eᵢ is
 * (2/n) Σⱼ (wⱼᵢ eᵢ − (wᵢⱼ + wⱼᵢ) eⱼ): three products for each part of the points. */
#include "auto/nca_loss.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { VECTOR = 8, LEAST_PART = 96 };

psd_nca_loss psd_take_nca_loss(psd_arena *arena, size_t rank, size_t count) {
    size_t padded = psd_parts_of(count, VECTOR) * VECTOR;
    psd_cut cut = psd_cut_up(count, psd_max(LEAST_PART, psd_worth_a_task(count * rank)), VECTOR);
    return (psd_nca_loss){
        .points = {psd_take_floats(arena, rank, padded).at, rank, count},
        .gradient = psd_take_floats(arena, rank, count),
        .classes = psd_take(arena, uint32_t, padded),
        .cut = cut,
        .weights = psd_take_floats(arena, padded, cut.size * psd_threads_for(cut.parts)),
        .pulls = psd_take_floats(arena, rank, padded * cut.parts),
        .totals = psd_take_floats(arena, padded, cut.parts),
        .norms = psd_take(arena, float, padded),
        .sums = psd_take(arena, double, cut.parts),
    };
}

static void hide_own_group(float *products, const psd_nca_loss *loss, size_t self) {
    for (size_t j = 0; j < loss->points.cols; j++)
        products[j] = loss->groups[j] == loss->groups[self] ? -1e30F : products[j];
}

static void pick_neighbours(void *context, size_t thread, size_t first, size_t count) {
    const psd_nca_loss *loss = context;
    size_t padded = loss->weights.rows, part = first / loss->cut.size;
    psd_floats points = psd_float_columns(loss->points, 0, padded);
    psd_floats own = psd_float_columns(points, first, count);
    psd_floats w = psd_float_columns(loss->weights, thread * loss->cut.size, count);
    float *totals = memset(psd_float_column(loss->totals, part), 0, padded * sizeof(float));
    float scale = 2 / (float)loss->points.cols;
    psd_float_product(w, PSD_SET, 2, points, own, PSD_TN);
    for (size_t i = 0; loss->groups && i < count; i++)
        hide_own_group(psd_float_column(w, i), loss, first + i);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum -=
            logf(PSD_PROBABILITY_FLOOR +
                 psd_kernels->nca_weights(psd_float_column(w, i), totals, loss->norms,
                                          loss->classes, padded, first + i, PSD_PROBABILITY_FLOOR));
    loss->sums[part] = sum;
    psd_float_product(psd_float_columns(loss->gradient, first, count), PSD_SET, -scale, points, w,
                      PSD_NN);
    psd_float_product(psd_float_columns(loss->pulls, part * padded, padded), PSD_SET, -scale, own,
                      w, PSD_NT);
}

static void add_pulls(void *context, size_t thread, size_t first, size_t count) {
    (void)thread;
    const psd_nca_loss *loss = context;
    size_t rank = loss->points.rows, padded = loss->weights.rows;
    float scale = 2 / (float)loss->points.cols;
    for (size_t part = 0; part < loss->cut.parts; part++)
        cblas_saxpy((int)(rank * count), 1, psd_float_column(loss->pulls, part * padded + first), 1,
                    psd_float_column(loss->gradient, first), 1);
    for (size_t j = first; j < first + count; j++) {
        float total = 0;
        for (size_t part = 0; part < loss->cut.parts; part++)
            total += psd_float_column(loss->totals, part)[j];
        cblas_saxpy((int)rank, scale * total, psd_float_column(loss->points, j), 1,
                    psd_float_column(loss->gradient, j), 1);
    }
}

double psd_evaluate_nca_loss(const psd_nca_loss *loss) {
    size_t count = loss->points.cols;
    for (size_t j = 0; j < loss->weights.rows; j++) {
        const float *point = psd_float_column(loss->points, j);
        loss->norms[j] = j < count ? cblas_sdot((int)loss->points.rows, point, 1, point, 1) : 1e30F;
    }
    psd_share_parts(pick_neighbours, (void *)loss, loss->cut);
    psd_share_parts(add_pulls, (void *)loss, loss->cut);
    double sum = 0;
    for (size_t part = 0; part < loss->cut.parts; part++)
        sum += loss->sums[part];
    return sum / (double)count;
}
