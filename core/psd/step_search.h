/* The paper's choice of c and t₀: each pair from 2⁻³ … 2³ gets one epoch on a subset of the
 * observations, and the lowest cost on that subset wins. */
#pragma once

#include "psd/stepper.h"

typedef struct psd_step_search psd_step_search;

/* For subsets of `count` observations. */
psd_step_search *psd_take_step_search(psd_arena *arena, const psd_stepper *stepper, size_t count);

/* Each epoch begins at `start`. The delay that it returns is in epochs. */
psdlab_schedule psd_search_step(psd_step_search *search, psd_stepper *stepper, const double *start,
                                psd_selection subset);
