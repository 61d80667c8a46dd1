/* Writes runs and trials. Each call is one transaction. */
#pragma once

#include "common/outcome.h"
#include "plan/plan.h"
#include "store/database.h"

/* What a run is given when it begins, apart from its plan. */
#define RUN_COLUMNS                                                                                \
    "experiment, kind, started, config_path, config_text, overrides, source_version, compiler,"    \
    " blas, cpu, working_folder, filter, shard, shards, submission"

/* How much of its plan a run takes on. All zero for the whole of it, here and now. */
typedef struct {
    const char *filter;
    size_t shard, shards;
    const char *submission;
    const char *working_folder; /* of the command that asked for it */
    const char *tag;
    bool is_hidden; /* from the views and the list of runs */
} RunScope;

/* From here on the views show this run of the experiment. Returns its id, or 0. */
int64_t store_begin_run(Database *database, const Plan *plan, const RunScope *scope,
                        GError **error);
/* The same within the caller's transaction. */
int64_t store_add_run(Database *database, const Plan *plan, const RunScope *scope);
/* Gives a run another plan of the same config. */
bool store_change_plan(Database *database, int64_t run, const Plan *plan, GError **error);
bool store_finish_run(Database *database, int64_t run, GError **error);

/* Replaces an earlier failure of the trial, and never a result. */
bool store_trial(Database *database, int64_t run, const char *trial, const Outcome *outcome,
                 GError **error);

/* True if the trial has a result: it ended well, or diverged. The caller checks the database. */
bool store_is_finished(Database *database, const char *trial);

/* Within the caller's transaction, brings a cell of the run's plan up to `repeats`. Returns how
 * many it had. */
size_t store_add_repeats(Database *database, int64_t run, const Plan *plan, guint cell,
                         size_t repeats);

/* Of size_t: each cell's repeats, the added ones included; empty if the plan has not been run. */
GArray *store_planned_repeats(Database *database, const Plan *plan);
