/* A stored run's plan, made again from its stored config, with today's program, data and scripts.
 */
#pragma once

#include "store/history.h"

/* Relative paths in the run's overrides start from its working folder, so that is the process's
 * until this is cleared. */
typedef struct {
    StoredRun *run;
    Plan *plan;
    char *former_folder;
} Replanned;

void replanned_clear(Replanned *again);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replanned, replanned_clear)

/* The config's files are looked for in `folder` or, with NULL, where they were. `overrides` come
 * after the run's own, and may be NULL. */
bool replan(Replanned *again, Database *database, int64_t run, const char *folder,
            char *const *overrides, GError **error);

/* The last step of that: gives the plan the identities that the database's record calls for. */
bool replan_recall(Plan *plan, Database *database, int64_t run, GError **error);
