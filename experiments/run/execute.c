#include "run/execute.h"

#include "run/repeats.h"
#include "store/focus.h"

bool execute(const GPtrArray *plans, const GArray *jobs, const RunScope *scope, Database *database,
             size_t workers, size_t *failures, GError **error) {
    g_autofree int64_t *runs = g_new(int64_t, plans->len);
    for (guint p = 0; p < plans->len; p++) {
        if (!(runs[p] = store_begin_run(database, plans->pdata[p], scope, error)))
            return false;
        focus_on_run(database, runs[p]);
    }
    Work work = {plans, runs, database, workers, 0};
    /* A shard sees too little to tell what is undecided; the merge adds those repeats. */
    bool ok =
        run_trials(&work, jobs, error) && (scope->shard || add_repeats(&work, scope, jobs, error));
    *failures = work.failures;
    for (guint p = 0; ok && p < plans->len; p++)
        ok = store_finish_run(database, runs[p], error);
    return ok;
}
