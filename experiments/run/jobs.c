#include "run/jobs.h"

#include "plan/identity.h"
#include "store/runs.h"

#include <string.h>

enum { USUAL_BATCH = 32, LARGEST_BATCH = 64, MOST_ROUNDS = 10, MANY_VARIANTS = 256 };

/* Where trials go together, several repeats make one round, so that they fill a batch. Many repeats
 * do too, since neighbouring rows are cheaper to store. */
static double share_before(const Job *job) {
    const Plan *plan = job->plan;
    size_t round = plan->kind->run_together ? MAX(1, USUAL_BATCH / plan->variants->len)
                                            : MAX(1, job->cell->problem->repeats / MOST_ROUNDS);
    size_t before = (job->repeat - 1) / round * round;
    return (double)before / (double)job->cell->problem->repeats;
}

bool jobs_are_of_one_round(const Job *first, const Job *second) {
    return share_before(first) == share_before(second);
}

#define ORDER(first, second) (((first) > (second)) - ((first) < (second)))

/* A problem's trials stay together, since they share its data. Those of a large sweep go in the
 * order of their ids, so that a commit writes a few pages of the database and not thousands. */
static int compare_jobs(const void *a, const void *b) {
    const Job *first = a, *second = b;
    double share = share_before(first), other_share = share_before(second);
    if (share != other_share)
        return ORDER(share, other_share);
    if (first->plan != second->plan)
        return ORDER(first->plan_index, second->plan_index);
    if (first->cell->problem != second->cell->problem)
        return ORDER(first->cell->problem, second->cell->problem);
    return first->plan->variants->len > MANY_VARIANTS ? strcmp(first->id.text, second->id.text) : 0;
}

/* With NULL `repeats`, every cell has those of its config. */
static GArray *jobs_of(const GPtrArray *plans, GHashTable *wanted, GHashTable *repeats) {
    GArray *jobs = g_array_new(false, false, sizeof(Job));
    /* Cells with one digest share their trials; this holds how many repeats are seen to. */
    g_autoptr(GHashTable) covered = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint p = 0; p < plans->len; p++) {
        const Plan *plan = plans->pdata[p];
        for (guint c = 0; c < plan->cells->len; c++) {
            const Cell *cell = plan_cell(plan, c);
            if ((wanted && !g_hash_table_contains(wanted, cell)) ||
                problem_is_absent(cell->problem))
                continue;
            size_t last = MAX(cell->problem->repeats,
                              repeats ? GPOINTER_TO_SIZE(g_hash_table_lookup(repeats, cell)) : 0);
            size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(covered, cell->digest.text));
            for (size_t repeat = known + 1; repeat <= last; repeat++) {
                Job job = {plan, cell, repeat, trial_id(cell, repeat), p};
                g_array_append_val(jobs, job);
            }
            g_hash_table_insert(covered, (char *)cell->digest.text,
                                GSIZE_TO_POINTER(MAX(known, last)));
        }
    }
    g_array_sort(jobs, compare_jobs); /* stable */
    return jobs;
}

GArray *jobs_planned(const GPtrArray *plans, GHashTable *wanted) {
    return jobs_of(plans, wanted, NULL);
}

GArray *jobs_up_to(const GPtrArray *plans, GHashTable *repeats) {
    return jobs_of(plans, repeats, repeats);
}

GArray *jobs_with_added(const GPtrArray *plans, GHashTable *wanted, Database *database) {
    g_autoptr(GHashTable) repeats = g_hash_table_new(NULL, NULL);
    for (guint p = 0; p < plans->len; p++) {
        const Plan *plan = plans->pdata[p];
        if (plan->repeat_budget == plan->repeats)
            continue;
        g_autoptr(GArray) stored = database ? store_planned_repeats(database, plan) : NULL;
        for (guint c = 0; c < (stored ? stored->len : plan->cells->len); c++)
            g_hash_table_insert(
                repeats, (Cell *)plan_cell(plan, c),
                GSIZE_TO_POINTER(stored ? g_array_index(stored, size_t, c) : plan->repeat_budget));
    }
    return jobs_of(plans, wanted, repeats);
}

void jobs_keep(GArray *jobs, GHashTable *ids, bool are_in) {
    Job *job = (Job *)jobs->data;
    guint kept = 0;
    for (guint i = 0; i < jobs->len; i++)
        if ((bool)g_hash_table_contains(ids, job[i].id.text) == are_in)
            job[kept++] = job[i];
    g_array_set_size(jobs, kept);
}

/* `settings` has the text of each job's cell. */
static int compare_settings(const void *a, const void *b, void *settings) {
    const Job *first = a, *second = b;
    int order = strcmp(g_hash_table_lookup(settings, first->cell),
                       g_hash_table_lookup(settings, second->cell));
    return order ? order : ORDER(first->repeat, second->repeat);
}

/* Sorting by settings puts trials of like cost side by side; they are then dealt like cards. */
void jobs_keep_share(GArray *jobs, size_t shard, size_t shards) {
    g_autoptr(GHashTable) settings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) sorted = g_array_copy(jobs);
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = &g_array_index(jobs, Job, i);
        if (!g_hash_table_contains(settings, job->cell))
            g_hash_table_insert(settings, (Cell *)job->cell, cell_settings(job->plan, job->cell));
    }
    g_array_sort_with_data(sorted, compare_settings, settings);
    g_autoptr(GHashTable) share = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = shard - 1; i < sorted->len; i += shards)
        g_hash_table_add(share, g_array_index(sorted, Job, i).id.text);
    jobs_keep(jobs, share, true);
}

bool jobs_drop_finished(GArray *jobs, Database *database, GError **error) {
    g_autoptr(GHashTable) finished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < jobs->len; i++) {
        const char *id = g_array_index(jobs, Job, i).id.text;
        if (store_is_finished(database, id))
            g_hash_table_add(finished, g_strdup(id));
    }
    jobs_keep(jobs, finished, false);
    return database_check(database, error);
}

size_t jobs_batch_length(const GArray *jobs, size_t first) {
    const Job *job = &g_array_index(jobs, Job, first);
    size_t most = job->plan->kind->run_together ? MIN(LARGEST_BATCH, jobs->len - first) : 1,
           length = 1;
    while (length < most && job[length].cell->problem == job->cell->problem &&
           jobs_are_of_one_round(job, job + length))
        length++;
    return length;
}

size_t jobs_count_of(const GArray *jobs, const Plan *plan) {
    size_t count = 0;
    for (guint i = 0; i < jobs->len; i++)
        count += g_array_index(jobs, Job, i).plan == plan;
    return count;
}
