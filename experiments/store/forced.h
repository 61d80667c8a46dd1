/* `run --force` gives a setting new trials, so that earlier runs keep their numbers. A row of
 * section_keys with the type 'forced' has a cell's plain digest as its name, and how often the cell
 * has been forced as its value. The caller checks the database. */
#pragma once

#include "plan/plan.h"
#include "store/database.h"

/* Gives the cells the trials of their last forced run. Those that the run `like`, unless it is 0,
 * has get that run's. */
void forced_recall(Plan *plan, Database *database, int64_t like);

/* The same for several plans (of Plan), and new trials for the cells in the set `wanted` or, with
 * NULL, for all. */
void forced_renew(const GPtrArray *plans, GHashTable *wanted, Database *database);
