/* The table that ends a run: a row for each setting, and mean ± sd of each metric. */
#pragma once

#include "common/text_table.h"
#include "store/database.h"

#include <stdio.h>

/* The first `most_rows` settings, with those of `metrics` (of char *) that any trial has.
 * database_check() tells whether it is complete. */
TextTable *summary_table(Database *database, const char *experiment, const GPtrArray *metrics,
                         int64_t most_rows);

/* Prints its start, under a heading. */
bool summary_table_print(Database *database, const char *experiment, const GPtrArray *metrics,
                         FILE *stream, GError **error);
