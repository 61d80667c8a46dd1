/* The loss of neighbourhood components analysis (NCA) on a batch of embedded points.
 *
 * Point i picks j ≠ i with the probability pᵢⱼ ∝ exp(−‖eᵢ − eⱼ‖²), and so picks its own class with
 * a probability pᵢ. The loss is the mean of −log(pᵢ + floor). The floor bounds the influence of a
 * point that is mislabelled, or alone in its class. A point never picks one of its own group. */
#pragma once

#include "auto/floats.h"
#include "base/threads.h"

#define PSD_PROBABILITY_FLOOR 0.02F

typedef struct {
    psd_floats points, gradient; /* rank × count; the caller writes the first */
    uint32_t *classes;           /* the caller writes these too */
    uint32_t *groups;            /* NULL, unless the caller provides them */
    psd_cut cut;                 /* of the points i */
    psd_floats weights; /* ∂loss/∂‖eᵢ − eⱼ‖² for a part's i, padded; for each thread */
    psd_floats pulls, totals; /* for each part, and each j: −Σ wᵢⱼ eᵢ and Σ wᵢⱼ over its i */
    float *norms;
    double *sums; /* for each part */
} psd_nca_loss;

/* The count must be at least 2. */
psd_nca_loss psd_take_nca_loss(psd_arena *arena, size_t rank, size_t count);

/* Returns the loss, and sets its gradient with respect to the points. */
double psd_evaluate_nca_loss(const psd_nca_loss *loss);
