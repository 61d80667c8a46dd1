/* Second-order facts about f at a point, gathered block by block during a pass. */
#pragma once

#include "sgd/risk.h"

/* Past this many features no dim × dim matrix is built. */
enum { PSD_MOST_DIM_FOR_HESSIAN = 1000 };

/* Σ vᵢ vᵢᵀ, in the upper triangle of `sum`. */
typedef struct {
    psd_matrix sum, vectors;
} psd_outer_sum;

psd_outer_sum psd_take_outer_sum(psd_arena *arena, const psd_risk *risk, size_t side);

/* Adds the Hessians curvature · x xᵀ of the rows' losses, given their slopes. */
void psd_add_hessians(const psd_outer_sum *hessian, const psd_risk *risk, size_t first,
                      const double *slopes, size_t count);

/* Adds g gᵀ for the rows' gradients g = slope · x + l2 θ. */
void psd_add_gradient_squares(const psd_outer_sum *squares, const psd_risk *risk,
                              const double *theta, size_t first, const double *slopes,
                              size_t count);
