/* Finds columns that tell the classes apart only in pairs, as in XOR, or only by their spread. */
#pragma once

#include "auto/table.h"

#include <math.h>

/* A χ² that chance exceeds less than once in so many tries (Laurent and Massart, 2000). */
static inline double psd_chance_bound(double degrees, double tries) {
    return degrees + 2 * sqrt(degrees * log(tries)) + 2 * log(tries);
}

/* For each of the table's `columns`, finds the largest correlation ratio η² of its product with one
 * of them. That is 0 where chance explains it. The table must be dense. */
psdlab_status psd_find_interactions(float *shares, const size_t *columns, size_t count,
                                    psd_subset set);
