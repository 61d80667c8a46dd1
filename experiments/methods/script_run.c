#include "methods/script_run.h"

#include "common/files.h"
#include "common/scratch.h"
#include "methods/file_uses.h"
#include "methods/output_tail.h"
#include "methods/trace.h"

#include <stdio.h>

/* Python tells that a module was edited by its size and by whole seconds, so after a quick edit it
 * would run the old code. */
static void remove_old_bytecode(const GPtrArray *files) {
    for (guint i = 0; i < files->len; i++) {
        const char *path = ((ScriptFile *)files->pdata[i])->path, *name = strrchr(path, '/');
        if (!g_str_has_suffix(name, ".py"))
            continue;
        g_autofree char *cache = g_strdup_printf("%.*s/__pycache__", (int)(name - path), path);
        g_autofree char *stem = g_strdup_printf("%s%.*s", cache, (int)strlen(name) - 2, name);
        g_autoptr(GPtrArray) entries = folder_entries(cache);
        for (guint e = 0; e < entries->len; e++)
            if (g_str_has_prefix(entries->pdata[e], stem) &&
                g_str_has_suffix(entries->pdata[e], ".pyc") &&
                file_stamp(entries->pdata[e]).modified < file_stamp(path).changed)
                remove(entries->pdata[e]);
    }
}

static bool launch(Trace *trace, const Script *script, const char *job, bool traced,
                   GError **error) {
    g_auto(GStrv) environment = g_get_environ();
    /* One thread, as our own methods have; and output that is in the log by the time of a kill. */
    for (const char *const *name = (const char *[]){"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS",
                                                    "MKL_NUM_THREADS", "PYTHONUNBUFFERED", NULL};
         *name; name++)
        environment = g_environ_setenv(environment, *name, "1", false);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)script->words);
    g_strv_builder_add(builder, job);
    g_auto(GStrv) words = g_strv_builder_end(builder);

    g_autofree char *log = g_build_filename(job, SCRATCH_LOG, NULL);
    OutputTail *tail = output_tail_open(log, error);
    if (!tail)
        return false;
    bool ok =
        trace_run(trace, (Launch){script->folder, words, environment, output_tail_input(tail)},
                  traced, error);
    output_tail_close(tail);
    return ok;
}

/* The result would be stored under the identity of the files as they were. */
static bool check_unchanged(const Script *script, GHashTable *accesses, GError **error) {
    for (guint i = 0; i < script->files->len; i++) {
        const ScriptFile *file = script->files->pdata[i];
        const Access *access = accesses ? g_hash_table_lookup(accesses, file->path) : NULL;
        bool may_be_output = !file->is_declared &&
                             (accesses ? access && access->written : !file_is_code(file->path));
        if (!may_be_output && g_strcmp0(file_digest(file->path), file->digest) != 0)
            return fail_work(error, "%s changed during the run", file->path);
    }
    return true;
}

bool script_run(const Script *script, const char *job, double *seconds, GError **error) {
    remove_old_bytecode(script->files);
    remove_old_bytecode(script->also_read);
    g_auto(Trace) trace = {0};
    if (!launch(&trace, script, job, true, error) ||
        (trace.status != 0 && trace.was_hindered && !launch(&trace, script, job, false, error)))
        return false;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_check_wait_status(trace.status, &cause)) {
        g_autofree char *last_words = scratch_last_words(job);
        return fail_work(error, "%s%s", cause->message, last_words);
    }
    if (trace.accesses)
        file_uses_note(script, trace.accesses, job);
    else if (!script->has_depends)
        g_hash_table_insert(script->uses, g_strdup(USE_UNTRACED), STATE_UNKNOWN);
    *seconds = trace.seconds;
    return check_unchanged(script, trace.accesses, error);
}
