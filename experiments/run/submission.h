/* A submission to Slurm: a folder DATABASE.slurm/N, with the copies of freeze.h and
 *
 *   plan.db   a run of each plan, with no trials
 *   trials    the ids of those to do, one on each line
 *   shards/   I.db for each task
 *   merged    there once the shards are in the database */
#pragma once

#include "run/jobs.h"
#include "store/merge.h"
#include "store/runs.h"

/* Returns the new folder's absolute path. */
char *submission_create(const char *database_path, const GPtrArray *plans, const GArray *jobs,
                        const RunScope *scope, GError **error);

/* The absolute folders (of char *) of a database's submissions that are not merged. */
GPtrArray *submissions_unmerged(const char *database_path);

/* Adds the ids of its trials to a set that frees them. */
bool submission_read_trials(const char *folder, GHashTable *ids, GError **error);

/* Does a task's share of the trials, into that task's shard. */
bool submission_run_task(const char *folder, size_t task, size_t workers, size_t *failures,
                         GError **error);

/* Puts its runs into the database, where their trials then show as pending. */
bool submission_announce(const char *folder, Database *database, GError **error);

/* Merges whatever its tasks have left. None may still be running. */
bool submission_merge(const char *folder, Database *database, Merge *merge, GError **error);
