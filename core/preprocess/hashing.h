/* Feature hashing, for methods that need dense rows when a sparse set's would not fit. Each column
 * is added, with a random sign, to one of a few; that keeps distances within a few per cent. */
#pragma once

#include "data/dataset.h"

enum { HASHED_DIM = 2048 };

bool needs_hashing(const Dataset *dataset);

/* Where a column goes; `sign` gets 1 or -1. */
size_t hashed_column(size_t column, double *sign);

/* In place. It stays sparse, and gains a note. */
void dataset_hash(Dataset *dataset);
