/* Turns cells into features, as a schema describes them. */
#pragma once

#include "data/cells.h"
#include "data/dataset.h"

/* Moves the cells' array into `dataset`, without the rows whose label is NaN. The cells of a
 * categorical column hold levels; a missing one makes all of that column's features NaN. */
bool encode_features(Cells *cells, size_t label, Dataset *dataset, GError **error);
