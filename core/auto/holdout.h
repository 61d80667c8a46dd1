/* Splits linked rows, so that a metric is scored on classes, or else rows or pairs, that it has not
 * seen.
 */
#pragma once

#include "auto/links.h"

enum { PSD_HOLDOUT_FOLDS = 4 };

typedef struct {
    psd_links links; /* the pairs to learn from */
    psd_subset rows; /* and the rows */
} psd_training;

typedef struct {
    psd_training training;
    psd_subset gallery; /* the held-out rows, among which a query looks for its like */
    /* Places in the gallery. A query that is paired with itself looks for any row of its class. */
    psd_pairs queries;
    bool splits_rows; /* false if only pairs are held out */
} psd_holdout;

/* The folds of one random stream hold out different rows. A fold may have no queries. */
psdlab_status psd_hold_out(psd_holdout *holdout, psd_arena *arena, const psd_links *links,
                           size_t fold, psdlab_random random);
