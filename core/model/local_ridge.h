/* Kernel ridge regression on a query's nearest points, as a weight for each of them:
 *
 *   w = (K + λ diag(1/m))⁻¹ k,  with the kernel 1 + exp(−d² / 2s)
 *
 * where m counts the rows at each point, and s is the points' mean squared distance to the query.
 * Points that lie together share one weight, so the query's sparse side is heard too.
 */
#pragma once

#include "preprocess/rows.h"
#include "psdlab/eval.h"

enum { RIDGE_POINTS = 32 };

typedef struct {
    size_t count;
    double kernel[RIDGE_POINTS * RIDGE_POINTS], to_query[RIDGE_POINTS];
} LocalKernel;

/* `count` is at most RIDGE_POINTS, and `work` has room for that many rows of `points`. */
void local_kernel_init(LocalKernel *local, const Rows *points, const double *query,
                       const psdlab_neighbour *nearest, size_t count, double *work);

/* `sizes` is m. The weights are 0 if the distances are too small or large for a double. */
void local_ridge_weights(const LocalKernel *local, const double *sizes, double ridge,
                         double *weights);
