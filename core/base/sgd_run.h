/* One run of SGD, as the inner loop sees it.
 *
 * The iterate is θ = scale · v, and the sum of the averaged iterates is weight · v − u. Shrinking
 * θ, by L2 or a projection, then changes one number, and so does adding it to the sum. A step along
 * x adds δ x to v and weight · δ x to u, which touches only x's non-zeros. */
#pragma once

#include "psdlab.h"

typedef struct {
    /* Feature j's parts of v and u are at v[j · step] and u[j · step]. For dense samples step is 1,
     * and both are padded; for sparse ones it is 2, and u is v + 1. */
    double *v, *u;
    double scale, weight;
    double norm, radius; /* ‖θ‖², kept only if the radius is finite */
    double c;

    /* For the steps at hand. */
    const double *decays;  /* γ/c */
    const uint32_t *picks; /* rows of the samples */
    size_t picks_known;    /* may be more than the steps, for fetching ahead */
    const double *noise;   /* in place of samples, for a function of one variable */
    size_t skipped;        /* iterates still to leave out of the sum */
} psd_sgd_run;
