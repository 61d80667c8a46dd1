/* Evaluates one set at a sequence of nearby factors, which lets a form reuse work between them. */
#pragma once

#include "psd/observations.h"

/* An implementation puts this first in a struct of its own. */
struct psd_evaluator {
    /* Returns f as psd_evaluate() does. Only add_product() may read the state afterwards. */
    double (*evaluate)(psd_evaluator *evaluator, const psd_state *state, psd_matrix g,
                       double limit);
    /* Adds S̄G to `out`, for the state whose cost was the last to be within its limit. */
    void (*add_product)(psd_matrix out, const psd_evaluator *evaluator, const psd_state *state);
};

/* The form's own evaluator if it has one for this set, and otherwise one that reads every
 * observation each time. NULL if the arena is exhausted. */
psd_evaluator *psd_take_evaluator(psd_arena *arena, const psd_set *set, size_t rank);
