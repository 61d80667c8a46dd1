/* The table that ends a run: a row for each setting, and mean ± sd of each metric. */
#pragma once

#include "store/database.h"

#include <stdio.h>

/* Shows those of `metrics` (of char *) that any trial has. */
bool summary_table_print(Database *database, const char *experiment, const GPtrArray *metrics,
                         FILE *stream, GError **error);
