/* With wᵢⱼ = pᵢⱼ ([classmates] − pᵢ)/(pᵢ + floor), whose sum over j is 0, the gradient at eᵢ is
 * (2/n) Σⱼ (wⱼᵢ eᵢ − (wᵢⱼ + wⱼᵢ) eⱼ): three products for each block of points. */
#include "auto/soft_loss.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { VECTOR = 8, BLOCK = 256 };

psd_soft_loss psd_take_soft_loss(psd_arena *arena, size_t rank, size_t count) {
    size_t padded = (count + VECTOR - 1) / VECTOR * VECTOR;
    return (psd_soft_loss){
        .points = {psd_take_floats(arena, rank, padded).at, rank, count},
        .gradient = {psd_take_floats(arena, rank, padded).at, rank, count},
        .classes = psd_take(arena, uint32_t, padded),
        .weights = psd_take_floats(arena, padded, psd_min(BLOCK, count)),
        .norms = psd_take(arena, float, padded),
        .totals = psd_take(arena, float, padded),
    };
}

double psd_evaluate_soft_loss(const psd_soft_loss *loss) {
    size_t count = loss->points.cols, padded = loss->weights.rows;
    int rank = (int)loss->points.rows;
    psd_floats points = psd_float_columns(loss->points, 0, padded);
    psd_floats gradient = psd_float_columns(loss->gradient, 0, padded);
    for (size_t j = 0; j < padded; j++) {
        const float *point = psd_float_column(points, j);
        loss->norms[j] = j < count ? cblas_sdot(rank, point, 1, point, 1) : 1e30F;
        loss->totals[j] = 0;
    }
    memset(gradient.at, 0, gradient.rows * padded * sizeof(float));
    float scale = 2 / (float)count;
    double sum = 0;
    for (size_t first = 0; first < count; first += BLOCK) {
        psd_floats block = psd_float_columns(points, first, psd_min(BLOCK, count - first));
        psd_floats w = psd_float_columns(loss->weights, 0, block.cols);
        psd_float_product(w, PSD_SET, 2, points, block, PSD_TN);
        for (size_t i = 0; i < block.cols; i++)
            sum -= logf(PSD_CHANCE_FLOOR + psd_kernels->soft_neighbours(
                                               psd_float_column(w, i), loss->totals, loss->norms,
                                               loss->classes, padded, first + i, PSD_CHANCE_FLOOR));
        psd_float_product(psd_float_columns(gradient, first, block.cols), PSD_ADD, -scale, points,
                          w, PSD_NN);
        psd_float_product(gradient, PSD_ADD, -scale, block, w, PSD_NT);
    }
    for (size_t j = 0; j < count; j++)
        cblas_saxpy(rank, scale * loss->totals[j], psd_float_column(points, j), 1,
                    psd_float_column(gradient, j), 1);
    return sum / (double)count;
}
