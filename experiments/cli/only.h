/* --only KEY=VALUE, ...: the part of the plans to run. */
#pragma once

#include "plan/plan.h"

/* Checks the filter against the plans, and returns it as the database spells it. */
char *only_checked(const GPtrArray *plans, const char *text, GError **error);

/* The set of the Cells that meet a checked filter. Refuses a value that no cell has. */
GHashTable *only_cells(const GPtrArray *plans, const char *filter, GError **error);
