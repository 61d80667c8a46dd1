#include "run/execute.h"

#include "run/repeats.h"
#include "store/focus.h"

void execute_begin(const GPtrArray *plans, const RunScope *scope, Database *database,
                   int64_t *runs) {
    for (guint p = 0; p < plans->len; p++)
        runs[p] = store_add_run(database, plans->pdata[p], scope);
}

bool execute_jobs(Work *work, const GArray *jobs, const RunScope *scope, GError **error) {
    for (guint p = 0; p < work->plans->len; p++)
        focus_on_run(work->database, work->runs[p]);
    /* A shard sees too little to tell what is undecided; the merge adds those repeats. */
    bool ok =
        run_trials(work, jobs, error) && (scope->shard || add_repeats(work, scope, jobs, error));
    for (guint p = 0; ok && p < work->plans->len; p++)
        ok = store_finish_run(work->database, work->runs[p], error);
    return ok;
}

bool execute(const GPtrArray *plans, const GArray *jobs, const RunScope *scope, Database *database,
             size_t workers, size_t *failures, GError **error) {
    g_autofree int64_t *runs = g_new(int64_t, plans->len);
    database_begin(database);
    execute_begin(plans, scope, database, runs);
    Work work = {plans, runs, database, workers, 0};
    bool ok = database_commit(database, error) && execute_jobs(&work, jobs, scope, error);
    *failures = work.failures;
    return ok;
}
