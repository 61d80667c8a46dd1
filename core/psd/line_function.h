/* The function that a line search sees: φ(s), the cost after a step of size s against the gradient.
 * It holds the current point, and moves it when a step is taken. */
#pragma once

#include "psd/solver.h"

typedef struct psd_line_function psd_line_function;

struct psd_line_function {
    double *point, *previous; /* the current point, and the one before the last step */
    double cost;              /* φ(0) */
    bool is_cheap;            /* φ(s) takes far less work than a pass over the inputs */

    /* Sets `cost` for the first point. */
    void (*start)(psd_line_function *phi);
    /* Finds the gradient at the current point, and returns its squared norm −φ′(0). */
    double (*gradient)(psd_line_function *phi);
    /* Returns φ(step), or perhaps ∞ if that is far above the limit. */
    double (*value)(psd_line_function *phi, double step, double limit);
    /* Takes the last step whose value was within its limit. `cost` is that value. */
    void (*advance)(psd_line_function *phi, double step, double cost);
};

/* It starts at the problem's point, and uses that array as one of its own. NULL if the arena is
 * exhausted. */
psd_line_function *psd_take_line_function(const psd_problem *problem);
