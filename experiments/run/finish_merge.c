#include "run/finish_merge.h"

#include "plan/identity.h"
#include "run/freeze.h"
#include "run/repeats.h"
#include "run/replan.h"
#include "run/skipped_sets.h"
#include "store/focus.h"

static bool plan_as_submitted(Replanned *again, Database *database, int64_t run, const char *frozen,
                              GError **error) {
    again->former_folder = g_get_current_dir();
    return (again->run = store_read_run(database, run, error)) &&
           (again->plan = plan_thaw(database, run, frozen, error));
}

static bool finish_run(Database *database, int64_t run, const char *frozen, size_t workers,
                       GError **error) {
    g_auto(Replanned) again = {0};
    if (frozen ? !plan_as_submitted(&again, database, run, frozen, error)
               : !replan(&again, database, run, NULL, NULL, error))
        return false;
    if (!g_str_equal(plan_digest(again.plan).text, again.run->plan_digest))
        return fail_work(error, "the data, a script or psdlab is not what the shards had");
    focus_on_run(database, run);
    g_autoptr(GPtrArray) plans = g_ptr_array_new();
    g_ptr_array_add(plans, again.plan);
    return add_repeats(&(Work){plans, &run, database, workers, 0},
                       &(RunScope){.filter = again.run->filter}, NULL, error);
}

bool finish_merge(Database *database, const Merge *merge, const char *frozen, size_t workers,
                  GError **error) {
    for (guint i = 0; i < merge->runs->len; i++) {
        int64_t run = g_array_index(merge->runs, int64_t, i);
        g_autofree char *experiment =
            database_text(database, "SELECT experiment FROM latest_runs WHERE id = ?", "i", run);
        if (experiment && !frozen && !keep_skipped_sets(database, run, error))
            return false;
        if (!experiment || !lacks_added_repeats(database, experiment) ||
            finish_run(database, run, frozen, workers, error))
            continue;
        g_prefix_error(error,
                       "merged, but %s needs more repeats for its claims; `psdlab run` it on this "
                       "database, as they cannot be added here: ",
                       experiment);
        return false;
    }
    return database_check(database, error);
}
