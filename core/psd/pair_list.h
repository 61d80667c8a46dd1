/* Some of a set's pairs, as a set on the same points. */
#pragma once

#include "psd/observations.h"

typedef struct {
    psd_set set;
    const psd_set *whole;
    psdlab_pair *pairs;
    double *targets;
    int8_t *relations;
} psd_pair_list;

psd_pair_list psd_take_pair_list(psd_arena *arena, const psd_set *whole, size_t capacity);
/* Keeps the first `kept` pairs, and puts the chosen ones after them. */
void psd_pair_list_fill(psd_pair_list *list, size_t kept, const uint32_t *chosen, size_t count);

/* Replaces a large set of pairs by a copy in the order of their first points, so that a pass finds
 * one point of each pair in the cache. Other sets stay as they are. */
void psd_order_pairs(psd_set *set, psd_arena *arena);

/* With far fewer pairs than points, their differences are less to embed. The set becomes those. */
void psd_subtract_few_pairs(psd_set *set, psd_arena *arena);
