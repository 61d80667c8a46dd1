/* What came out of two runs differently. */
#pragma once

#include "store/database.h"

#include <stdio.h>

/* Prints the change in each metric of each setting that both have, and the verdicts that moved.
 * It leaves the views on the second run. */
bool diff_results(Database *database, int64_t before, int64_t after, FILE *stream, GError **error);
