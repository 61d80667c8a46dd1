/* Tells a run that is going from one that was interrupted, by a lock that ends with its process. */
#pragma once

#include "store/database.h"

void running_mark(Database *database, int64_t run);

/* Whether another process has marked the run. */
bool running_elsewhere(Database *database, int64_t run);
