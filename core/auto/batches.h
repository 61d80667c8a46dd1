/* Class-balanced mini-batches, in which a point has others of its class however many or rare the
 * classes are. Each epoch cuts every class into small random groups, and shuffles the groups. */
#pragma once

#include "auto/table.h"

typedef struct {
    psd_subset set;
    size_t size, next;
    uint32_t *order, *by_class, *shuffled, *class_ends, *group_starts;
} psd_batches;

/* The size must be at most set.count. */
psd_batches psd_take_batches(psd_arena *arena, psd_subset set, size_t size);

/* Returns `size` different indices into the subset, which are valid until the next call. */
const uint32_t *psd_next_batch(psd_batches *batches, psdlab_random *random);

/* Fills `by_class` with the indices, in random order within each class, and sets `class_ends`. */
void psd_sort_by_class(const psd_batches *b, psdlab_random *random);
