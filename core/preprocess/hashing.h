/* Feature hashing, for methods that need dense rows when a sparse set's would not fit. Each column
 * is added, with a random sign, to one of a few; that keeps distances within a few per cent. */
#pragma once

#include "preprocess/rows.h"

enum { HASHED_DIM = 2048 };

/* It goes by all the stored rows, so that every split of them is treated alike. */
bool needs_hashing(const Rows *rows);

/* Where a column goes; `sign` gets 1 or -1. Saved models depend on this function. */
size_t hashed_column(size_t column, double *sign);

/* Sparse rows of HASHED_DIM columns, or NULL. */
Rows *hashed_rows(const Rows *rows, GError **error);
