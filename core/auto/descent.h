/* Averaged flat steps on the soft-neighbour loss. */
#pragma once

#include "auto/table.h"

typedef struct {
    size_t steps, batch_size;
    double step;   /* its length, over the norm of the start */
    double jitter; /* the standard deviation of the noise that is added to each coordinate */
    double decay;  /* the penalty is decay · Tr(W)/2 */
    bool diagonal; /* G is diagonal, and is held as one column */
} psd_descent;

/* `points` has a column for each row of the subset. G holds the start, whose size is immaterial. */
psdlab_status psd_descend(psd_matrix g, psd_floats points, psd_subset set, psd_descent plan,
                          psdlab_random *random);
