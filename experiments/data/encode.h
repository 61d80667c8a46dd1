/* Turns cells into features, as a schema describes them. */
#pragma once

#include "data/cells.h"
#include "data/dataset.h"

/* Drops the rows whose label is NaN, and takes their features off the tallies of missing cells. */
void drop_unlabelled_rows(Cells *cells, size_t label);

/* Moves the cells' array into `dataset`, as the features of `schema`, whose column j is the cells'
 * column source[j], or j if that is NULL. The cells of a categorical column hold levels; a missing
 * one makes all of that column's features NaN. Adds the missing cells to `missing`. */
bool encode_features(Cells *cells, const Schema *schema, const size_t *source, Dataset *dataset,
                     size_t *missing, GError **error);
