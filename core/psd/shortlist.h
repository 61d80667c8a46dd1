/* The pairs that may have a residual. An inequality that held with room to spare still holds while
 * its two points together have moved less than that room, so cost and gradient are exact without
 * it. */
#pragma once

#include "psd/pair_list.h"

typedef struct psd_shortlist psd_shortlist;

/* NULL unless the set has inequalities on pairs, and many to a point. */
psd_shortlist *psd_take_shortlist(psd_arena *arena, const psd_set *whole, size_t rank);

/* As psd_evaluate() on the whole set, but the state's residuals are those of the list. */
double psd_shortlist_evaluate(psd_shortlist *shortlist, const psd_state *state, psd_matrix g,
                              double limit);

/* As psd_add_product(), for the state whose cost was last within its limit. */
void psd_shortlist_add_product(psd_matrix out, const psd_shortlist *shortlist,
                               const psd_state *state);
