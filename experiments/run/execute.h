/* Records a run of each plan, and does the jobs. */
#pragma once

#include "run/jobs.h"
#include "store/runs.h"

/* A trial that fails does not stop the others; `failures` counts them. */
bool execute(const GPtrArray *plans, const GArray *jobs, const RunScope *scope, Database *database,
             size_t workers, size_t *failures, GError **error);
