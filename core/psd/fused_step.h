/* A geometry's own way to take a stochastic step, straight from a mini-batch and without S̄G. */
#pragma once

#include "psd/geometry.h"
#include "psd/minibatch.h"

/* An implementation puts this first in a struct of its own. A step calls the first three functions
 * in turn, and they overwrite the mini-batch. */
struct psd_fused_step {
    /* Returns the mini-batch's cost. */
    double (*cost)(psd_fused_step *fused, const psd_minibatch *batch, const double *point);
    /* Finds the gradient, and returns its squared norm. */
    double (*gradient)(psd_fused_step *fused, psd_minibatch *batch, const double *point);
    /* Moves *point, perhaps by exchanging it with *spare. False if the step fails numerically. */
    bool (*retract)(psd_fused_step *fused, double **point, double **spare, double step);
    /* Steps do not update a point's G, so call this before reading it. */
    void (*update_factor)(double *point, const psd_space *space);
};
