/* What the shown run of an experiment recorded about itself. */
#pragma once

#include "store/database.h"

/* A key of its [experiment], as text to free; NULL if it has none. */
char *experiment_key(Database *database, const char *experiment, const char *key);
