/* What a new run takes out of the views. */
#pragma once

#include "store/database.h"

/* For each experiment (of char *) whose shown run hides results of the one before it, says what
 * they are and how to get them back. */
void show_replaced_runs(Database *database, const GPtrArray *experiments);
