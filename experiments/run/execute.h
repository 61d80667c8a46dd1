/* Records a run of each plan, does the jobs, and adds the repeats that undecided claims need. */
#pragma once

#include "run/trials.h"
#include "store/runs.h"

/* Afterwards the database's views show these runs, whatever else is writing. A trial that fails
 * does not stop the others; `failures` counts them. */
bool execute(const GPtrArray *plans, const GArray *jobs, const RunScope *scope, Database *database,
             size_t workers, size_t *failures, GError **error);

/* Its two steps. The first is within the caller's transaction, and gives each plan's run. */
void execute_begin(const GPtrArray *plans, const RunScope *scope, Database *database,
                   int64_t *runs);
bool execute_jobs(Work *work, const GArray *jobs, const RunScope *scope, GError **error);
