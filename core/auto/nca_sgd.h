/* Minimises the NCA loss by SGD in the flat geometry, with tail averaging. */
#pragma once

#include "auto/table.h"

typedef struct {
    size_t steps, batch_size;
    double step;         /* a step's length, relative to the norm of the start */
    double noise_sd;     /* the standard deviation of the noise that is added to each coordinate */
    double weight_decay; /* the penalty is weight_decay · Tr(W)/2 */
    bool diagonal;       /* G is diagonal, and is held as one column */
} psd_nca_options;

/* `points` has a column for each row of the subset. G holds the start, whose size is immaterial. */
psdlab_status psd_minimise_nca(psd_matrix g, psd_floats points, psd_subset set,
                               psd_nca_options options, psdlab_random *random);
