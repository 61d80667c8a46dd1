/* What a new run takes out of the views. */
#pragma once

#include "store/database.h"

/* For each experiment (of char *), says what its run puts out of sight and how to get that back,
 * or that the views show a later run. Runs after `last_before` were never in sight. */
void show_replaced_runs(Database *database, const GPtrArray *experiments, int64_t last_before);
