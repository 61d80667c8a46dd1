/* What a merge shows afterwards. */
#pragma once

#include "store/merge.h"

/* Adds the repeats that undecided claims need, as finish_merge() does. Then shows the results, and
 * what is missing, failed or in conflict, which is an error. */
bool show_merge(Database *database, const Merge *merge, const char *frozen, size_t workers,
                GError **error);
