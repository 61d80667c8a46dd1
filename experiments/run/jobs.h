/* The trials that a run has still to do. */
#pragma once

#include "plan/plan.h"
#include "store/database.h"

typedef struct {
    const Plan *plan;
    const Cell *cell;
    size_t repeat;
    Digest id;
    guint plan_index;
} Job;

/* Of Job: each trial once, unless `database` has its result. With NULL, all of them.
 * First repeats come first, across the plans: the time left is then easy to estimate, and an
 * interrupted run has something for every setting. */
GArray *jobs_pending(const GPtrArray *plans, Database *database, GError **error);

/* How many jobs, from `first` on, go to a worker together. */
size_t jobs_batch_length(const GArray *jobs, size_t first);

size_t jobs_count_of(const GArray *jobs, const Plan *plan);
