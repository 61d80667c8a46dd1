#include "run/slurm.h"

#include "common/files.h"
#include "common/text.h"
#include "data/catalogue/folders.h"

#include <stdio.h>
#include <string.h>

bool slurm_is_installed(GError **error) {
    g_autofree char *sbatch = g_find_program_in_path("sbatch");
    return sbatch || fail_input(error, "--slurm needs Slurm's sbatch on the PATH; with another "
                                       "scheduler, use --shard and `psdlab merge`");
}

/* Without the variables that would hide a job from squeue, turn a command to another cluster than
 * the job's, or make the merge job an array. */
static char **environment_of_commands(void) {
    char **environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") ||
            words_include("SLURM_CLUSTERS|SBATCH_CLUSTERS|SBATCH_ARRAY_INX", *name))
            environment = g_environ_unsetenv(environment, *name);
    return environment;
}

/* As sbatch would read them; NULL for the local one. */
static const char *clusters_wanted(void) {
    const char *names =
        g_getenv("SBATCH_CLUSTERS") ? g_getenv("SBATCH_CLUSTERS") : g_getenv("SLURM_CLUSTERS");
    return names && *names ? names : NULL;
}

/* Returns what the command prints. No shell is involved. */
static char *output_of(const char *folder, char **command, GError **error) {
    g_autofree char *out = NULL, *err = NULL;
    g_auto(GStrv) environment = environment_of_commands();
    int status = 0;
    if (!g_spawn_sync(folder, command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err,
                      &status, error))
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

static GStrvBuilder *sbatch_command(const SlurmRequest *request, const char *clusters) {
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add_many(command, "sbatch", "--parsable", "--nodes=1", "--ntasks=1", NULL);
    add_option(command, "clusters", clusters);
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
    if (!g_regex_match_simple("^[0-9]+(;[^;\\s]+)?$", g_strstrip(id), 0, 0)) {
        fail_work(error, "sbatch gave no job id, but '%s'", id);
        return NULL;
    }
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
    g_autoptr(GStrvBuilder) command = sbatch_command(request, clusters_wanted());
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
    g_auto(GStrv) tasks = g_strsplit(tasks_job, ";", 2);
    g_autofree char *after = g_strdup_printf("afterany:%s,singleton", tasks[0]);
    g_autoptr(GStrvBuilder) command = sbatch_command(request, tasks[1]);
    add_option(command, "job-name", name);
    add_option(command, "dependency", after);
    g_autofree char *body = g_strdup_printf("exec ./psdlab job . merge --db %s\n", quoted);
    return submit(folder, command, "merge", "merge", body, error);
}

/* The listing is not narrowed to one user, since a colleague may have made the submission. */
static bool job_is_queued(const char *job, bool *queued, GError **error) {
    g_auto(GStrv) parts = g_strsplit(job, ";", 2);
    g_autofree char *cluster = parts[1] ? g_strconcat("--clusters=", parts[1], NULL) : NULL;
    char *command[] = {"squeue", "--all", "--noheader", "--format=%F", cluster, NULL};
    g_autofree char *listing = output_of(NULL, command, error);
    if (!listing)
        return false;
    g_auto(GStrv) ids = g_strsplit_set(listing, " \n", 0);
    *queued = g_strv_contains((const char *const *)ids, parts[0]);
    return true;
}

bool slurm_is_queued(const char *folder, bool *queued, GError **error) {
    *queued = false;
    for (const char *const *name = (const char *[]){"tasks", "merge", NULL}; *name && !*queued;
         name++) {
        g_autofree char *record = g_strdup_printf("%s/%s.job", folder, *name), *job = NULL;
        if (g_file_get_contents(record, &job, NULL, NULL) && *job &&
            !job_is_queued(job, queued, error))
            return false;
    }
    return true;
}

static size_t number_after(const char *pattern, const char *text, size_t otherwise) {
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text ? text : "", G_REGEX_RAW, 0);
    return parts[0] && parts[1] ? g_ascii_strtoull(parts[1], NULL, 10) : otherwise;
}

/* Indices must be below MaxArraySize, and ours start at 1. */
static size_t most_tasks_on(const char *cluster) {
    enum { USUAL_ARRAY_SIZE = 1001 };
    g_autofree char *option = cluster ? g_strconcat("--clusters=", cluster, NULL) : NULL;
    char *command[] = {"scontrol", "show", "config", option, NULL};
    g_autofree char *config = output_of(NULL, command, NULL);
    size_t size = number_after("\\bMaxArraySize\\s*=\\s*([0-9]+)", config, USUAL_ARRAY_SIZE);
    size_t tasks = number_after("\\bmax_array_tasks=([0-9]+)", config, size);
    return MAX(MIN(MAX(size, 1) - 1, tasks), 1);
}

size_t slurm_most_tasks(void) {
    if (!clusters_wanted())
        return most_tasks_on(NULL);
    g_auto(GStrv) clusters = g_strsplit(clusters_wanted(), ",", 0);
    size_t most = G_MAXSIZE;
    for (char **cluster = clusters; *cluster; cluster++) {
        size_t allowed = most_tasks_on(*cluster);
        most = MIN(most, allowed);
    }
    return most;
}
