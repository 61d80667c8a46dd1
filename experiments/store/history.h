/* Earlier runs: planning one again, and deleting one. */
#pragma once

#include "plan/plan.h"
#include "store/database.h"

/* The end of a query on the trial ?1, the run that computed it, and its cell and slot there. */
#define FROM_TRIAL                                                                                 \
    " FROM trials JOIN runs ON runs.id = run JOIN cells USING (plan)"                              \
    " JOIN slots ON cell = cells.id AND trial = trials.id WHERE trials.id = ?1"

typedef struct {
    char *config_path, *config_text, *working_folder, *plan_digest;
    char **overrides;
    char *filter, *submission; /* or NULL */
    size_t shards;
    GHashTable *recalled; /* the digests of the sets that were absent, by name */
} StoredRun;

StoredRun *store_read_run(Database *database, int64_t run, GError **error);
void stored_run_free(StoredRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredRun, stored_run_free)

/* From the stored text and overrides, and any `more`, as if the config were at `path`, and with
 * today's data. */
Plan *stored_run_plan(const StoredRun *run, const char *path, char *const *more, GError **error);

/* Deletes a listed run, and the trials that no remaining run asks for; `trials` counts those.
 * A run that is still going is refused. */
bool store_delete_run(Database *database, int64_t run, size_t *trials, GError **error);

/* Of int64_t: the listed run with that number, or each experiment's last one with that tag. */
GArray *runs_named(Database *database, const char *name, GError **error);

/* Brings an earlier run back into the views, as a copy with a new number. Returns that, or 0. */
int64_t store_restore_run(Database *database, int64_t run, GError **error);
