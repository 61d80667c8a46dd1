/* The two steps of `run --slurm`. */
#pragma once

#include "run/slurm.h"
#include "run/submission.h"

/* Merges earlier submissions whose merge job was lost. Returns the set of the ids of the trials in
 * those that are still queued. */
GHashTable *submit_catch_up(const char *database_path, GError **error);

bool submit(const GPtrArray *plans, const GArray *jobs, RunScope scope, SlurmRequest request,
            const char *database_path, GError **error);
