/* A pass over the samples, for several models at once. */
#pragma once

#include "base/samples.h"

enum { PSD_RISK_BLOCK = 120 }; /* rows; at most 512, for the kernel's product of terms up to 2 */

typedef struct {
    const psdlab_loss *loss;
    const psdlab_samples *samples;
    psd_matrix margins;    /* models × a block of rows */
    psd_matrix by_feature; /* the models transposed, for sparse rows */
    double *sums;
} psd_risk;

psdlab_status psd_check_risk(const psdlab_loss *loss, const psdlab_samples *samples);
psd_risk psd_take_risk(psd_arena *arena, const psdlab_loss *loss, const psdlab_samples *samples,
                       size_t models);

/* f, from the sum of the samples' losses. */
static inline double psd_risk_from(double sum, const psdlab_loss *loss,
                                   const psdlab_samples *samples, const double *theta) {
    return sum / (double)samples->count + loss->l2 / 2 * psd_dot(theta, theta, samples->dim);
}

/* Is given the slopes of the first model's losses on rows `first` onwards. */
typedef void (*psd_block_visitor)(void *context, size_t first, const double *slopes, size_t count);

/* Writes f for each column of `thetas`. `visit` may be NULL. */
void psd_risk_pass(double *values, const psd_risk *risk, psd_matrix thetas, psd_block_visitor visit,
                   void *context);
