/* The principal subspace of a matrix of rows. The cache owns what these return, which is NULL on
 * failure. */
#pragma once

#include "base/cache.h"
#include "preprocess/rows.h"

const double *principal_directions(Cache *cache, const Rows *rows, size_t rank, GError **error);

/* Centred rows span fewer directions than there are rows. */
static inline size_t spanned_dim(size_t count, size_t dim) {
    return MIN(dim, MAX(count, 2) - 1);
}

/* The rows' coordinates along that many principal directions. */
const Rows *rows_in_span(Cache *cache, const Rows *rows, GError **error);
