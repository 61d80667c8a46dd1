/* Limited-memory BFGS on a space, for any cost that depends on G only through W. */
#pragma once

#include "psd/geometry.h"

typedef struct {
    /* Returns f, and sets `product` to ½ ∂f/∂G. For regression that is S̄G. */
    double (*evaluate)(void *context, psd_matrix product, psd_matrix g);
    void *context;
} psd_objective;

typedef struct psd_lbfgs psd_lbfgs;

/* NULL if the arena is exhausted. One of these serves any number of runs. */
psd_lbfgs *psd_take_lbfgs(psd_arena *arena, const psd_space *space);

/* Overwrites `point`, a complete point of the space, and sets the report's ending and iterations.
 * Of the options it reads tolerance, max_iterations and monitor. Unless `cost` is NULL, it gets the
 * cost reached. Fails only if it is interrupted. */
psdlab_status psd_lbfgs_minimise(double *point, double *cost, psd_lbfgs *lbfgs,
                                 psd_objective objective, const psdlab_fit_options *options,
                                 psdlab_fit_report *report);
