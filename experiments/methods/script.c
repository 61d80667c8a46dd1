#include "methods/script.h"

#include "common/scratch.h"
#include "common/text.h"

#include <gio/gio.h>
#include <sys/resource.h>

void script_free(Script *script) {
    g_free(script->folder);
    g_strfreev(script->words);
    g_ptr_array_unref(script->files);
    g_free(script->digest);
    g_free(script);
}

static char *digest_of_files(const Script *script, GError **error) {
    g_autoptr(GString) digests = g_string_new(NULL);
    for (guint i = 0; i < script->files->len; i++) {
        g_autofree char *path = g_canonicalize_filename(script->files->pdata[i], script->folder);
        g_autofree char *bytes = NULL;
        gsize length = 0;
        g_autoptr(GError) cause = NULL;
        if (!g_file_get_contents(path, &bytes, &length, &cause)) {
            fail_input(error, "%s", cause->message);
            return NULL;
        }
        g_autofree char *digest =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, length);
        g_string_append(digests, digest);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, digests->str, -1);
}

static bool find_program(const Script *script, const char *origin, GError **error) {
    const char *name = script->words[0];
    g_autofree char *path =
        strchr(name, '/') ? g_canonicalize_filename(name, script->folder) : g_strdup(name);
    g_autofree char *found = g_find_program_in_path(path);
    return found || fail_input(error, "%s: cannot run '%s': it is not %s", origin, name,
                               strchr(name, '/') ? "an executable file" : "on the PATH");
}

Script *script_new(const IniEntry *command, const IniEntry *depends, const char *folder,
                   GError **error) {
    g_autoptr(Script) script = g_new(Script, 1);
    *script = (Script){.folder = g_canonicalize_filename(folder, NULL),
                       .files = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(command->value, NULL, &script->words, &cause)) {
        fail_input(error, "%s: bad command: %s", command->origin, cause->message);
        return NULL;
    }
    if (!find_program(script, command->origin, error))
        return NULL;
    for (char **word = script->words; *word; word++) {
        g_autofree char *path = g_canonicalize_filename(*word, script->folder);
        /* An interpreter named by its full path is no more a part of the method than one on the
         * PATH. */
        bool is_interpreter = word == script->words && word[1] && g_path_is_absolute(*word);
        if (!is_interpreter && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(script->files, g_strdup(*word));
    }
    g_auto(GStrv) listed = depends ? split_list(depends->value) : NULL;
    for (char **file = listed; file && *file; file++)
        g_ptr_array_add(script->files, g_strdup(*file));
    script->digest = digest_of_files(script, error);
    if (!script->digest)
        g_prefix_error(error, "%s: ", (depends ? depends : command)->origin);
    return script->digest ? g_steal_pointer(&script) : NULL;
}

/* The result would be stored under the identity of the files as they were. */
static bool is_unchanged(const Script *script, GError **error) {
    g_autofree char *digest = digest_of_files(script, NULL);
    return g_strcmp0(digest, script->digest) == 0 ||
           fail_work(error, "its files changed during the run");
}

static double children_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

bool script_run(const Script *script, const char *job, double *seconds, GError **error) {
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_autofree char *log = g_build_filename(job, SCRATCH_LOG, NULL);
    g_subprocess_launcher_set_stdout_file_path(launcher, log);
    g_subprocess_launcher_set_cwd(launcher, script->folder);
    /* One thread, as our own methods have; and output that is in the log by the time of a kill. */
    for (const char *const *name = (const char *[]){"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS",
                                                    "MKL_NUM_THREADS", "PYTHONUNBUFFERED", NULL};
         *name; name++)
        g_subprocess_launcher_setenv(launcher, *name, "1", false);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)script->words);
    g_strv_builder_add(builder, job);
    g_auto(GStrv) words = g_strv_builder_end(builder);

    double before = children_seconds();
    g_autoptr(GError) cause = NULL;
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)words, &cause);
    if (!process || !g_subprocess_wait_check(process, NULL, &cause)) {
        g_autofree char *last_words = scratch_last_words(job);
        return fail_work(error, "%s%s", cause->message, last_words);
    }
    *seconds = children_seconds() - before;
    return is_unchanged(script, error);
}
