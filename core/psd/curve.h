/* The curve that a line search follows: the retraction of one gradient, for any step size. */
#pragma once

#include "psd/geometry.h"

/* An implementation puts this first in a struct of its own. */
struct psd_curve {
    /* Finds the gradient and returns its squared norm, as the geometry's gradient() does. Both
     * arguments must stay as they are until the last retraction. */
    double (*gradient)(psd_curve *curve, double *point, psd_matrix product);
    /* Does what the geometry's retract() does, from that point. */
    bool (*retract)(psd_curve *curve, double *next, double step);
};

/* The geometry's own curve if it has one for this space, and otherwise one that calls its
 * gradient() and retract(). Only the same curve may move the points that it reaches. NULL if the
 * arena is exhausted. */
psd_curve *psd_take_curve(psd_arena *arena, const psd_space *space);
