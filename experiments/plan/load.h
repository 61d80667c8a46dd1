/* Reads a plan's data and checks its settings against it. A run that finds every trial finished
 * never comes here. */
#pragma once

#include "plan/plan.h"

/* Holds the data sets, so that plans share them. */
GHashTable *dataset_cache_new(void);

/* Adds what the readers decided to the plan's notes. */
bool plan_load(Plan *plan, GHashTable *cache, GError **error);
