/* What a merge shows afterwards. */
#pragma once

#include "store/merge.h"

/* The results, and then what is missing, failed or in conflict, which is an error. */
bool show_merge(Database *database, const Merge *merge, GError **error);
