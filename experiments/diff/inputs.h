/* What went into two runs differently. */
#pragma once

#include "store/database.h"

#include <stdio.h>

/* Prints the differences in the config, the overrides, the scripts, the data and the program. */
bool diff_inputs(Database *database, int64_t before, int64_t after, FILE *stream, GError **error);
