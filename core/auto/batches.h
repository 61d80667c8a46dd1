/* Mini-batches in which a point meets classmates, however many or rare the classes are. Each pass
 * cuts every class into small random groups, and shuffles the groups. */
#pragma once

#include "auto/table.h"

typedef struct {
    psd_subset set;
    size_t size, next;
    uint32_t *order, *by_class, *shuffled, *class_ends, *group_starts;
} psd_batches;

/* For size ≤ set.count. */
psd_batches psd_take_batches(psd_arena *arena, psd_subset set, size_t size);

/* `size` different places in the subset, valid until the next call. */
const uint32_t *psd_next_batch(psd_batches *batches, psdlab_random *random);

/* Fills `by_class` with the places, in random order within a class, and `class_ends`. */
void psd_sort_by_class(const psd_batches *b, psdlab_random *random);
