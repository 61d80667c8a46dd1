/* The mean of iterates on the quotient, where G and G Q are one point. It is a factor, so it keeps
 * the rank that a mean of the W would lose. */
#pragma once

#include "psd/geometry.h"

typedef struct {
    psd_matrix total, block; /* sums of iterates; those in `block` are not yet aligned */
    psd_matrix overlap, rotation;
    double *scratch;
    size_t total_count, block_count, block_length;
} psd_average;

psd_average psd_take_average(psd_arena *arena, const psd_space *space);
void psd_average_clear(psd_average *average);
void psd_average_add(psd_average *average, psd_matrix g);

/* False if there is nothing to average yet. Reading does not change later results. */
bool psd_average_read(psd_matrix mean, const psd_average *average);
