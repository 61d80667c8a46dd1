#include "cli/submit.h"

#include "cli/show.h"
#include "common/files.h"
#include "common/scratch.h"
#include "verdicts/claims.h"

static bool merge_leftovers(const char *folder, const char *database_path, GError **error) {
    g_autoptr(Database) database = database_open(database_path, DATABASE_WRITE, error);
    g_auto(Merge) merge = merge_new();
    if (!database || !submission_merge(folder, database, &merge, error))
        return false;
    fprintf(stderr, "%s was never merged; %zu trials added from it, %u in conflict\n", folder,
            merge.added, merge.conflicts->len);
    show_some(merge.conflicts, stderr);
    return claims_refresh(database, error);
}

GHashTable *submit_catch_up(const char *database_path, GError **error) {
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) folders = submissions_unmerged(database_path);
    for (guint i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        bool queued = false;
        if (!slurm_is_queued(folder, &queued, error) ||
            !(queued ? submission_read_trials(folder, ids, error)
                     : merge_leftovers(folder, database_path, error)))
            return NULL;
        if (queued)
            fprintf(stderr, "%s is still in the queue; its trials are not submitted again\n",
                    folder);
    }
    return g_steal_pointer(&ids);
}

/* The database is closed before the merge job can start, perhaps on another machine. */
static bool announce(const char *folder, const char *database_path, GError **error) {
    g_autoptr(Database) database = database_open(database_path, DATABASE_WRITE, error);
    return database && submission_announce(folder, database, error) &&
           claims_refresh(database, error);
}

bool submit(const GPtrArray *plans, const GArray *jobs, RunScope scope, SlurmRequest request,
            const char *database_path, GError **error) {
    size_t wanted = MIN(request.tasks, jobs->len), most = slurm_most_tasks();
    if (wanted > most)
        fprintf(stderr,
                "An array has at most %zu tasks on this cluster, so those share the trials\n",
                most);
    scope.shards = request.tasks = MIN(wanted, most);
    g_autofree char *folder = submission_create(database_path, plans, jobs, &scope, error);
    if (!folder)
        return false;
    g_autofree char *tasks = slurm_submit_tasks(folder, &request, error);
    if (!tasks) {
        scratch_remove(folder);
        return false;
    }
    printf("job %s: %u trials in %zu tasks\n", tasks, jobs->len, request.tasks);
    g_autofree char *merge = announce(folder, database_path, error)
                                 ? slurm_submit_merge(folder, &request, tasks, database_path, error)
                                 : NULL;
    if (!merge) {
        g_prefix_error(error, "no merge job is queued; once the tasks end, the same command "
                              "merges their results: ");
        return false;
    }
    printf("job %s: merges them into %s\n", merge, database_path);
    fflush(stdout);
    fprintf(stderr, "Logs: %s/logs\n", folder);
    return true;
}
