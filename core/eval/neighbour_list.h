/* The k nearest points seen so far, nearest first. */
#pragma once

#include "psdlab.h"

#include <math.h>

static inline void psd_clear_neighbours(psdlab_neighbour *best, size_t count) {
    for (size_t i = 0; i < count; i++)
        best[i] = (psdlab_neighbour){INFINITY, 0};
}

static inline bool psd_is_nearer(psdlab_neighbour first, psdlab_neighbour second) {
    return first.distance < second.distance ||
           (first.distance == second.distance && first.index < second.index);
}

static inline void psd_offer_neighbour(psdlab_neighbour *best, size_t k,
                                       psdlab_neighbour candidate) {
    size_t at = k - 1;
    if (!psd_is_nearer(candidate, best[at]))
        return;
    for (; at > 0 && psd_is_nearer(candidate, best[at - 1]); at--)
        best[at] = best[at - 1];
    best[at] = candidate;
}

/* The class with the most of k neighbours; of tied classes, the one with the nearest. */
uint32_t psd_majority(const psdlab_neighbour *neighbours, size_t k, const uint32_t *classes);
