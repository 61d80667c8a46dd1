/* Computes a stored trial once more, from its run's stored config, and with today's program, data
 * and scripts. */
#pragma once

#include "plan/plan.h"
#include "store/database.h"

/* Stores the outcome in `scratch`, and gives its id, which is `trial` unless something has changed.
 * The config's files are looked for in `folder` or, with NULL, where they were. */
bool trial_run_again(Database *database, const char *trial, const char *folder, Database *scratch,
                     Digest *id, GError **error);
