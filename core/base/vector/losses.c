/* Step sizes, and losses over many samples. */
#include "base/vector/functions.h"

#include <math.h>

void VARIANT(decays)(double *out, double alpha, double delay, size_t steps_before, size_t count) {
    lanes offsets;
    UNROLL for (size_t lane = 0; lane < LANES; lane++) {
        offsets[lane] = (double)lane;
    }
    for (size_t i = 0; i < count; i += LANES) {
        lanes time = 1 + ((double)(steps_before + i) + offsets) * (1 / delay);
        store_up_to(out + i, exp_lanes(-alpha * log_lanes(time)), count - i);
    }
}

void VARIANT(loss_slopes)(double *out, const psdlab_loss *loss, const psd_matrix *margins,
                          const double *labels) {
    for (size_t i = 0; i < margins->cols; i += LANES) {
        lanes m = {0};
        for (size_t lane = 0; lane < psd_min(LANES, margins->cols - i); lane++)
            m[lane] = *psd_column(*margins, i + lane);
        store_up_to(out + i, loss_slope(loss, m, load_up_to(labels + i, margins->cols - i)),
                    margins->cols - i);
    }
}

/* Σ log(1 + e^−z) = Σ max(−z, 0) + log Π (1 + e^−|z|), which takes one log for the whole block. */
static lanes logistic_sum(const double *margins, size_t stride, const double *labels,
                          size_t count) {
    lanes sum = {0}, above = every(1), below = every(1);
    for (size_t i = 0; i < count; i++) {
        lanes z = labels[i] * load(margins + i * stride), size = magnitude(z);
        fraction e = exp_fraction(-size);
        sum += size - z;
        above *= e.below + e.above;
        below *= e.below;
    }
    return sum / 2 + log_lanes(at_least(above / below, every(1)));
}

static lanes squared_sum(const double *margins, size_t stride, const double *labels, size_t count) {
    lanes sum = {0};
    for (size_t i = 0; i < count; i++) {
        lanes gap = load(margins + i * stride) - labels[i];
        sum += gap * gap;
    }
    return sum / 2;
}

void VARIANT(add_losses)(double *sums, const psdlab_loss *loss, const psd_matrix *margins,
                         const double *labels) {
    for (size_t k = 0; k < margins->rows; k += LANES) {
        lanes sum = (loss->type == PSDLAB_LOGISTIC ? logistic_sum : squared_sum)(
            margins->at + k, margins->stride, labels, margins->cols);
        store(sums + k, load(sums + k) + sum);
    }
}

INLINE void sparse_margin(double *out, const psd_matrix *weights, const psdlab_samples *samples,
                          size_t row, size_t first, size_t vectors) {
    lanes sums[4] = {0};
    for (size_t at = samples->row_starts[row]; at < samples->row_starts[row + 1]; at++) {
        const double *of_feature = psd_column(*weights, samples->columns[at]) + first;
        UNROLL for (size_t v = 0; v < vectors; v++) {
            sums[v] += samples->values[at] * load(of_feature + v * LANES);
        }
    }
    UNROLL for (size_t v = 0; v < vectors; v++) {
        store(out + first + v * LANES, sums[v]);
    }
}

void VARIANT(sparse_margins)(const psd_matrix *margins, const psd_matrix *weights,
                             const psdlab_samples *samples, size_t first_row) {
    for (size_t i = 0; i < margins->cols; i++) {
        size_t k = 0;
        for (; k + 4 * LANES <= weights->stride; k += 4 * LANES)
            sparse_margin(psd_column(*margins, i), weights, samples, first_row + i, k, 4);
        for (; k < weights->rows; k += LANES)
            sparse_margin(psd_column(*margins, i), weights, samples, first_row + i, k, 1);
    }
}
