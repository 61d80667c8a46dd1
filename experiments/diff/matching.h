/* Which settings of two runs are the same one. */
#pragma once

#include "store/cells.h"

typedef struct {
    const StoredCell *before, *after;
    char *label; /* "wine, polar, lambda=0.5" */
} Match;

/* Of Match. Two cells match if they agree on the data set, the method, and each key that either run
 * sweeps for those. Any other key may differ, since that is what an edit changes. */
GArray *match_cells(const GPtrArray *before, const GPtrArray *after);
