#include "run/again.h"

#include "plan/identity.h"
#include "plan/load.h"
#include "run/replan.h"
#include "run/trials.h"
#include "store/history.h"
#include "store/runs.h"

/* By the names that the views show, since its digest changes with the program and the data. */
static const Cell *find_cell(const Plan *plan, Database *database, const char *trial) {
    g_autofree char *wanted = database_text(
        database, "SELECT dataset || char(10) || method || char(10) || params" FROM_TRIAL, "s",
        trial);
    for (guint i = 0; i < plan->cells->len; i++) {
        const Cell *cell = plan_cell(plan, i);
        g_autofree char *params = cell_params(cell);
        g_autofree char *names =
            g_strjoin("\n", cell->problem->dataset_name, cell->variant->name, params, NULL);
        if (g_strcmp0(names, wanted) == 0)
            return cell;
    }
    return NULL;
}

/* So that no other data set is read. */
static const Cell *keep_one_cell(Plan *plan, Cell cell) {
    guint index = (guint)(cell.problem - (Problem *)plan->problems->data);
    g_array_set_size(plan->problems, index + 1);
    g_array_remove_range(plan->problems, 0, index);
    cell.problem = &g_array_index(plan->problems, Problem, 0);
    g_array_append_val(g_array_set_size(plan->cells, 0), cell);
    return plan_cell(plan, 0);
}

bool trial_run_again(Database *database, const char *trial, const char *folder, Database *scratch,
                     Digest *id, GError **error) {
    int64_t run = database_integer(database, "SELECT run FROM trials WHERE id = ?", "s", trial);
    g_auto(Replanned) again = {0};
    if (!replan(&again, database, run, folder, NULL, error)) {
        g_prefix_error(error, "the stored config no longer runs (if its files have moved, "
                              "give --folder): ");
        return false;
    }
    Plan *plan = again.plan;
    const Cell *cell = find_cell(plan, database, trial);
    size_t repeat = (size_t)database_integer(database, "SELECT repeat" FROM_TRIAL, "s", trial);
    if (!database_check(database, error))
        return false;
    if (!cell) {
        for (guint i = 0; i < plan->notes->len; i++)
            fprintf(stderr, "%s\n", (char *)plan->notes->pdata[i]);
        return fail_work(error, "the stored config no longer has the setting of trial %s", trial);
    }
    cell = keep_one_cell(plan, *cell);
    *id = trial_id(cell, repeat);
    g_autoptr(GPtrArray) plans = g_ptr_array_new();
    g_ptr_array_add(plans, plan);
    g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(Job));
    g_array_append_vals(jobs, &(Job){plan, cell, repeat, *id, 0}, 1);
    g_autoptr(GHashTable) datasets = dataset_cache_new();
    return plan_load(plan, datasets, error) &&
           (run = store_begin_run(scratch, plan, &(RunScope){0}, error)) &&
           run_trials(&(Work){plans, &run, scratch, 1, 0}, jobs, error);
}
