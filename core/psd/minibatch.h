/* A few observations, copied so that they lie together. */
#pragma once

#include "psd/observations.h"

typedef struct psd_minibatch {
    psd_set set;
    psd_state state;
    psd_gathered copies;
    double *targets;
    int8_t *relations;
} psd_minibatch;

psd_minibatch psd_take_minibatch(psd_arena *arena, const psd_set *whole, size_t rank,
                                 size_t capacity);
/* Keeps the first `kept` observations, and puts the chosen ones after them. */
void psd_minibatch_fill(psd_minibatch *batch, size_t kept, const psd_set *whole,
                        const uint32_t *chosen, size_t count);
/* Asks the processor to fetch what a later fill will copy. */
void psd_minibatch_expect(const psd_set *whole, const uint32_t *chosen, size_t count);

/* After psd_evaluate(): moves the inequalities that hold out of the mini-batch, since they add
 * nothing to the product. The columns of `companion`, unless it is NULL, move with the
 * observations. Returns the share that is left. */
double psd_minibatch_prune(psd_minibatch *batch, const psd_matrix *companion);
