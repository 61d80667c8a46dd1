/* The bounds of a metric's pairs: the percentiles `near` and `far` of the starting distances. */
#pragma once

#include "kinds/constraints.h"
#include "kinds/folds.h"

static inline psdlab_observations training_points(const Fold *fold) {
    return (psdlab_observations){.form = PSDLAB_POINT_PAIRS,
                                 .dim = fold->dim,
                                 .inputs = fold->train.features,
                                 .point_count = fold->train.rows};
}

/* `start` is the trial's start_factor() on that fold. */
bool set_bounds(Constraints *constraints, const Trial *trial, const Fold *fold, const double *start,
                size_t rank, GError **error);
