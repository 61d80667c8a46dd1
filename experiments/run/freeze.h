/* Copies of all that a plan's trials depend on, so that editing the originals changes nothing.
 *
 *   FOLDER/psdlab             the program
 *   FOLDER/configs/datasets/  the catalogue and the shipped sets, where the program looks for them
 *   FOLDER/files/A/B          the user's file /A/B, so that relative paths hold among the copies
 *
 * Large catalogue sets and files named by absolute paths stay where they are. A change to one
 * changes the plan's digest, which plan_thaw() checks. */
#pragma once

#include "store/history.h"

/* Refuses data that can be read only once. */
bool plans_can_freeze(const GPtrArray *plans, GError **error);
bool plans_freeze(const GPtrArray *plans, const char *folder, GError **error);

/* The run's plan, on the copies in the absolute `folder`. Changes the working folder. */
Plan *plan_thaw(const StoredRun *run, const char *folder, GError **error);
