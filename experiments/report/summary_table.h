/* The table that ends a run: a row for each setting, and mean ± sd of each metric. */
#pragma once

#include "store/database.h"

#include <stdio.h>

/* `metrics` ends with NULL. */
bool summary_table_print(Database *database, const char *experiment, const char *const *metrics,
                         FILE *stream, GError **error);
