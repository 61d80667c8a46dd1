/* Adds, after a merge, the repeats that undecided claims need. No shard could tell which. */
#pragma once

#include "store/merge.h"

/* For the merged runs that the views show. Their plans are made from the copies in a submission's
 * absolute `frozen` folder or, with NULL, from the files where they were. */
bool finish_merge(Database *database, const Merge *merge, const char *frozen, size_t workers,
                  GError **error);
