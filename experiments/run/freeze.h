/* Copies of all that a plan's trials depend on, so that editing the originals changes nothing.
 *
 *   FOLDER/psdlab             the program
 *   FOLDER/configs/datasets/  the catalogue and the shipped sets, where the program looks for them
 *   FOLDER/files/A/B          the user's file /A/B, so that relative paths hold among the copies
 *
 * Large catalogue sets and files named by absolute paths stay where they are. plan_thaw() checks
 * that they have not changed. */
#pragma once

#include "store/history.h"

/* Refuses data that can be read only once. */
bool plans_can_freeze(const GPtrArray *plans, GError **error);
bool plans_freeze(const GPtrArray *plans, const char *folder, GError **error);

/* A stored run's plan, on the copies in the absolute `folder`. Changes the working folder, and the
 * variables that list folders of modules. */
Plan *plan_thaw(Database *database, int64_t id, const char *folder, GError **error);
