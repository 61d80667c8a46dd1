/* The weighted mean of two metrics, each of which first gets the total variance 1. */
#pragma once

#include "auto/table.h"

/* The two maps, one above the other. `share` is the weight of the second, between 0 and 1. */
psdlab_status psd_blend(psd_floats *blend, psd_arena *arena, psd_floats first, psd_floats second,
                        double share, psd_subset set);

/* Rotates a map to the principal axes of the embedded rows, and keeps `most` of them at most. */
psdlab_status psd_keep_principal(psd_floats *map, psd_arena *arena, psd_subset set, size_t most);
