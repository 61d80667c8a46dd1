#include "run/submission.h"

#include "common/files.h"
#include "common/scratch.h"
#include "plan/load.h"
#include "run/execute.h"
#include "run/freeze.h"

#include <errno.h>
#include <glib/gstdio.h>

static char *submissions_folder(const char *database_path) {
    g_autofree char *absolute = path_absolute(database_path);
    return g_strconcat(absolute, ".slurm", NULL);
}

static char *new_folder(const char *database_path, GError **error) {
    g_autofree char *parent = submissions_folder(database_path);
    if (!folder_make(parent, error))
        return NULL;
    for (guint number = 1;; number++) {
        g_autofree char *folder = g_strdup_printf("%s/%u", parent, number);
        if (g_mkdir(folder, 0777) == 0)
            return g_steal_pointer(&folder);
        if (errno != EEXIST) {
            fail_work(error, "cannot create the folder %s: %s", folder, g_strerror(errno));
            return NULL;
        }
    }
}

static Database *open_plan(const char *folder, DatabaseMode mode, GError **error) {
    g_autofree char *path = g_build_filename(folder, "plan.db", NULL);
    return database_open(path, mode, error);
}

static bool write_plan(const char *folder, const GPtrArray *plans, const GArray *jobs,
                       RunScope scope, GError **error) {
    g_autofree char *name = g_uuid_string_random();
    scope.submission = name;
    g_autoptr(Database) database = open_plan(folder, DATABASE_WRITE, error);
    bool ok = database != NULL;
    for (guint p = 0; ok && p < plans->len; p++)
        ok = store_begin_run(database, plans->pdata[p], &scope, error);
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; i < jobs->len; i++)
        g_string_append_printf(ids, "%s\n", g_array_index(jobs, Job, i).id.text);
    g_autofree char *path = g_build_filename(folder, "trials", NULL);
    return ok && file_write(path, ids->str, error);
}

char *submission_create(const char *database_path, const GPtrArray *plans, const GArray *jobs,
                        const RunScope *scope, GError **error) {
    g_autofree char *folder =
        plans_can_freeze(plans, error) ? new_folder(database_path, error) : NULL;
    if (!folder)
        return NULL;
    if (plans_freeze(plans, folder, error) && write_plan(folder, plans, jobs, *scope, error))
        return g_steal_pointer(&folder);
    scratch_remove(folder);
    return NULL;
}

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

GPtrArray *submissions_unmerged(const char *database_path) {
    g_autofree char *parent = submissions_folder(database_path);
    GPtrArray *folders = folder_entries(parent);
    for (guint i = folders->len; i-- > 0;)
        if (!holds(folders->pdata[i], "trials") || holds(folders->pdata[i], "merged"))
            g_ptr_array_remove_index(folders, i);
    return folders;
}

bool submission_read_trials(const char *folder, GHashTable *ids, GError **error) {
    g_autofree char *path = g_build_filename(folder, "trials", NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return false;
    char *rest = NULL;
    for (const char *id = strtok_r(text, "\n", &rest); id; id = strtok_r(NULL, "\n", &rest))
        g_hash_table_add(ids, g_strdup(id));
    return true;
}

/* Its runs are numbered from 1, one for each plan. */
static int64_t count_runs(Database *plan) {
    return database_integer(plan, "SELECT count(*) FROM runs", "");
}

/* Returns the first run, which has the scope of them all. */
static StoredRun *thaw_plans(const char *folder, GPtrArray *plans, GError **error) {
    g_autoptr(Database) database = open_plan(folder, DATABASE_READ, error);
    if (!database)
        return NULL;
    for (int64_t id = 1; id <= count_runs(database); id++) {
        Plan *plan = plan_thaw(database, id, folder, error);
        if (!plan)
            return NULL;
        g_ptr_array_add(plans, plan);
    }
    return store_read_run(database, 1, error);
}

bool submission_run_task(const char *folder, size_t task, size_t workers, size_t *failures,
                         GError **error) {
    g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(StoredRun) run = thaw_plans(folder, plans, error);
    if (!run || !submission_read_trials(folder, ids, error))
        return false;
    if (task > run->shards)
        return fail_input(error, "%s has only %zu tasks", folder, run->shards);
    g_autoptr(GArray) jobs = jobs_with_added(plans, NULL, NULL);
    jobs_keep(jobs, ids, true);
    jobs_keep_share(jobs, task, run->shards);

    g_autofree char *path = g_strdup_printf("%s/shards/%zu.db", folder, task);
    g_autoptr(Database) shard = database_open(path, DATABASE_WRITE, error);
    /* Slurm starts a task again after a node's failure. */
    if (!shard || !jobs_drop_finished(jobs, shard, error))
        return false;
    g_autoptr(GHashTable) datasets = dataset_cache_new();
    for (guint p = 0; p < plans->len; p++)
        if (jobs_count_of(jobs, plans->pdata[p]) && !plan_load(plans->pdata[p], datasets, error))
            return false;
    RunScope scope = {.filter = run->filter,
                      .shard = task,
                      .shards = run->shards,
                      .submission = run->submission,
                      .working_folder = run->working_folder};
    return execute(plans, jobs, &scope, shard, workers, failures, error);
}

static bool merge_plan(const char *folder, Database *database, Merge *merge, GError **error) {
    g_autoptr(Database) plan = open_plan(folder, DATABASE_READ, error);
    return plan && store_merge(database, plan, merge, error);
}

bool submission_announce(const char *folder, Database *database, GError **error) {
    g_auto(Merge) merge = merge_new();
    return merge_plan(folder, database, &merge, error);
}

static bool finish_runs(const char *folder, GError **error) {
    g_autoptr(Database) plan = open_plan(folder, DATABASE_WRITE, error);
    bool ok = plan != NULL;
    for (int64_t id = 1; ok && id <= count_runs(plan); id++)
        ok = store_finish_run(plan, id, error);
    return ok;
}

static Database *open_whole(const char *path, GError **error) {
    g_autoptr(Database) shard = database_open(path, DATABASE_READ, error);
    if (!shard)
        return NULL;
    g_autofree char *state = database_text(shard, "PRAGMA quick_check(1)", "");
    bool whole = database_check(shard, error) &&
                 (g_strcmp0(state, "ok") == 0 || fail_work(error, "%s: it is damaged", path));
    return whole ? g_steal_pointer(&shard) : NULL;
}

bool submission_merge(const char *folder, Database *database, Merge *merge, GError **error) {
    if (!finish_runs(folder, error) || !merge_plan(folder, database, merge, error))
        return false;
    g_autofree char *shards = g_build_filename(folder, "shards", NULL);
    g_autoptr(GPtrArray) entries = folder_entries(shards);
    for (guint i = 0; i < entries->len; i++) {
        if (!g_str_has_suffix(entries->pdata[i], ".db"))
            continue;
        /* A task that was lost may have left a broken file, which must not cost the others. */
        g_autoptr(GError) cause = NULL;
        g_autoptr(Database) shard = open_whole(entries->pdata[i], &cause);
        if (!shard)
            fprintf(stderr, "Left out: %s\n", cause->message);
        else if (!store_merge(database, shard, merge, error))
            return false;
    }
    g_autofree char *marker = g_build_filename(folder, "merged", NULL);
    return file_write(marker, "", error);
}
