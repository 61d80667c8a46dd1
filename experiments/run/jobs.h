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

/* Of Job: each trial once, of the cells in the set `wanted` or, with NULL, of all.
 * First repeats come first, across the plans: the time left is then easy to estimate, and an
 * interrupted run has something for every setting. */
GArray *jobs_planned(const GPtrArray *plans, GHashTable *wanted);

/* The same with the repeats that earlier runs of the plans have added for undecided claims or, with
 * no database, with all that they could. */
GArray *jobs_with_added(const GPtrArray *plans, GHashTable *wanted, Database *database);

/* Those of the cells in a table, up to the number of repeats that it has for each. */
GArray *jobs_up_to(const GPtrArray *plans, GHashTable *repeats);

/* Keeps the jobs whose ids are in the set or, unless `are_in`, those that are not. */
void jobs_keep(GArray *jobs, GHashTable *ids, bool are_in);

/* Keeps share number `shard`, from 1. It depends on the set of trials alone, not on their order.
 * The shares' sizes differ by at most one, and so do their parts of each method and setting. */
void jobs_keep_share(GArray *jobs, size_t shard, size_t shards);

bool jobs_drop_finished(GArray *jobs, Database *database, GError **error);

/* Rounds share out the repeats, and run one after the other. */
bool jobs_are_of_one_round(const Job *first, const Job *second);

/* How many jobs, from `first` on, go to a worker together. */
size_t jobs_batch_length(const GArray *jobs, size_t first);

size_t jobs_count_of(const GArray *jobs, const Plan *plan);
