#include "run/slurm.h"

#include "common/files.h"
#include "data/catalogue/folders.h"

#include <stdio.h>
#include <string.h>

bool slurm_is_installed(GError **error) {
    g_autofree char *sbatch = g_find_program_in_path("sbatch");
    return sbatch || fail_input(error, "--slurm needs Slurm's sbatch on the PATH; with another "
                                       "scheduler, use --shard and `psdlab merge`");
}

/* Returns what the command prints. No shell is involved. */
static char *output_of(const char *folder, char **command, GError **error) {
    g_autofree char *out = NULL, *err = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status,
                      error))
        return NULL;
    if (status != 0) {
        fail_work(error, "%s failed: %s", command[0], g_strstrip(err));
        return NULL;
    }
    fputs(err, stderr);
    return g_steal_pointer(&out);
}

static void add_option(GStrvBuilder *command, const char *name, const char *value) {
    g_autofree char *option = value ? g_strdup_printf("--%s=%s", name, value) : NULL;
    if (option)
        g_strv_builder_add(command, option);
}

static void add_count(GStrvBuilder *command, const char *name, const char *prefix, size_t count) {
    g_autofree char *value = g_strdup_printf("%s%zu", prefix, count);
    add_option(command, name, value);
}

static GStrvBuilder *sbatch_command(const SlurmRequest *request) {
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add_many(command, "sbatch", "--parsable", "--nodes=1", "--ntasks=1", NULL);
    add_option(command, "partition", request->partition);
    add_option(command, "time", request->time);
    add_option(command, "mem", request->memory);
    return command;
}

/* Slurm reads % in a log's whole path as a pattern, so the script opens its own log. */
static char *submit(const char *folder, GStrvBuilder *command, const char *name, const char *log,
                    const char *body, GError **error) {
    g_autofree char *script = g_strdup_printf("%s/%s.sh", folder, name);
    g_autofree char *logs = g_build_filename(folder, "logs", NULL);
    g_autofree char *text =
        g_strdup_printf("#!/bin/sh\nexec >>\"logs/%s.log\" 2>&1\n%s", log, body);
    add_option(command, "chdir", folder);
    add_option(command, "output", "/dev/null");
    g_strv_builder_add(command, script);
    g_auto(GStrv) words = g_strv_builder_end(command);
    g_autofree char *id = folder_make(logs, error) && file_write(script, text, error)
                              ? output_of(folder, words, error)
                              : NULL;
    if (!id)
        return NULL;
    size_t digits = strspn(id, "0123456789"); /* ";CLUSTER" may follow */
    if (digits == 0) {
        fail_work(error, "sbatch gave no job id, but '%s'", g_strstrip(id));
        return NULL;
    }
    id[digits] = '\0';
    g_autofree char *record = g_strdup_printf("%s/%s.job", folder, name);
    return file_write(record, id, error) ? g_steal_pointer(&id) : NULL;
}

/* PSDLAB_DATA for a job, which starts in another folder. */
static char *quoted_data_path(void) {
    g_auto(GStrv) folders = data_folders();
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *given = *folder;
        *folder = folder_absolute(given);
    }
    g_autofree char *joined = g_strjoinv(":", folders);
    return g_shell_quote(joined);
}

char *slurm_submit_tasks(const char *folder, const SlurmRequest *request, GError **error) {
    g_autoptr(GStrvBuilder) command = sbatch_command(request);
    add_option(command, "job-name", "psdlab");
    add_count(command, "array", "1-", request->tasks);
    add_count(command, "cpus-per-task", "", request->workers);
    g_autofree char *data = quoted_data_path();
    g_autofree char *body = g_strdup_printf(
        "export PSDLAB_DATA=%s\nexec ./psdlab job . \"$SLURM_ARRAY_TASK_ID\" -j %zu\n", data,
        request->workers);
    return submit(folder, command, "tasks", "$SLURM_ARRAY_TASK_ID", body, error);
}

char *slurm_submit_merge(const char *folder, const SlurmRequest *request, const char *tasks_job,
                         const char *database_path, GError **error) {
    g_autofree char *absolute = path_absolute(database_path), *quoted = g_shell_quote(absolute);
    /* `singleton` and a name for each database keep two machines from writing it at once. */
    g_autofree char *name = g_strdup_printf("psdlab-merge-%08x", g_str_hash(absolute));
    g_autofree char *after = g_strdup_printf("afterany:%s,singleton", tasks_job);
    g_autoptr(GStrvBuilder) command = sbatch_command(request);
    add_option(command, "job-name", name);
    add_option(command, "dependency", after);
    g_autofree char *body = g_strdup_printf("exec ./psdlab job . merge --db %s\n", quoted);
    return submit(folder, command, "merge", "merge", body, error);
}

bool slurm_is_queued(const char *folder, bool *queued, GError **error) {
    char *command[] = {"squeue", "--me", "--all", "--noheader", "--format=%F", NULL};
    g_autofree char *listing = output_of(NULL, command, error);
    if (!listing)
        return false;
    g_auto(GStrv) ids = g_strsplit(listing, "\n", 0);
    *queued = false;
    for (const char *const *name = (const char *[]){"tasks", "merge", NULL}; *name; name++) {
        g_autofree char *record = g_strdup_printf("%s/%s.job", folder, *name), *id = NULL;
        *queued |= g_file_get_contents(record, &id, NULL, NULL) &&
                   g_strv_contains((const char *const *)ids, id);
    }
    return true;
}
