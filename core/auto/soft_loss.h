/* The soft-neighbour loss of a batch of embedded points. Point i picks j ≠ i with a chance
 * pᵢⱼ ∝ exp(−‖eᵢ − eⱼ‖²), and so a classmate with a chance pᵢ. The loss is the mean of
 * −log(pᵢ + floor); the floor bounds what a mislabelled or lone point can do. */
#pragma once

#include "auto/floats.h"
#include "base/threads.h"

#define PSD_CHANCE_FLOOR 0.02F

typedef struct {
    psd_floats points, gradient; /* rank × count; the caller writes the first */
    uint32_t *classes;           /* and these */
    psd_cut cut;                 /* of the points i */
    psd_floats weights; /* ∂loss/∂‖eᵢ − eⱼ‖² for a part's i, padded; for each thread */
    psd_floats pulls, totals; /* for each part, and each j: −Σ wᵢⱼ eᵢ and Σ wᵢⱼ over its i */
    float *norms;
    double *sums; /* for each part */
} psd_soft_loss;

/* For count ≥ 2. */
psd_soft_loss psd_take_soft_loss(psd_arena *arena, size_t rank, size_t count);

/* Returns the loss, and sets its gradient with respect to the points. */
double psd_evaluate_soft_loss(const psd_soft_loss *loss);
