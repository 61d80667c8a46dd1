#include "run/jobs.h"

#include "plan/identity.h"
#include "store/runs.h"

static double share_before(const Job *job) {
    return (double)(job->repeat - 1) / (double)job->cell->problem->repeats;
}

static int compare_jobs(const void *a, const void *b) {
    double first = share_before(a), second = share_before(b);
    return (first > second) - (first < second);
}

GArray *jobs_pending(const GPtrArray *plans, Database *database, GError **error) {
    g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(Job));
    /* Cells with one digest share their trials; this holds how many repeats are seen to. */
    g_autoptr(GHashTable) covered = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint p = 0; p < plans->len; p++) {
        const Plan *plan = plans->pdata[p];
        for (guint c = 0; c < plan->cells->len; c++) {
            const Cell *cell = plan_cell(plan, c);
            size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(covered, cell->digest.text));
            for (size_t repeat = known + 1; repeat <= cell->problem->repeats; repeat++) {
                Job job = {plan, cell, repeat, trial_id(cell, repeat), p};
                if (!database || !store_is_finished(database, job.id.text))
                    g_array_append_val(jobs, job);
            }
            g_hash_table_insert(covered, (char *)cell->digest.text,
                                GSIZE_TO_POINTER(MAX(known, cell->problem->repeats)));
        }
    }
    g_array_sort(jobs, compare_jobs); /* stable */
    return !database || database_check(database, error) ? g_steal_pointer(&jobs) : NULL;
}

size_t jobs_count_of(const GArray *jobs, const Plan *plan) {
    size_t count = 0;
    for (guint i = 0; i < jobs->len; i++)
        count += g_array_index(jobs, Job, i).plan == plan;
    return count;
}
