#include "run/freeze.h"

#include "common/files.h"
#include "data/catalogue/catalogue.h"
#include "outside/file_state.h"
#include "plan/identity.h"
#include "store/forced.h"
#include "store/scripts.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static char *mirrored(const char *folder, const char *absolute) {
    return g_build_filename(folder, "files", absolute, NULL);
}

/* `name` starts from the absolute `base`. */
static bool freeze_file(const char *folder, const char *base, const char *name, GError **error) {
    if (g_path_is_absolute(name))
        return true;
    g_autofree char *original = g_build_filename(base, name, NULL);
    g_autofree char *plain = g_canonicalize_filename(original, NULL);
    g_autofree char *copy = mirrored(folder, plain);
    return g_file_test(copy, G_FILE_TEST_EXISTS) || file_copy(original, copy, error);
}

static bool make_mirror(const char *folder, const char *absolute, GError **error) {
    g_autofree char *mirror = mirrored(folder, absolute);
    return folder_make(mirror, error);
}

static char *config_folder_of(const Plan *plan) {
    g_autofree char *given = g_path_get_dirname(plan->file->path);
    return folder_absolute(given);
}

/* `name` starts from where the path in `value` does. */
static bool freeze_beside(const Plan *plan, const Value *value, const char *name,
                          const char *folder, GError **error) {
    g_autofree char *given = plan_folder_of(plan, value), *base = folder_absolute(given);
    return freeze_file(folder, base, name, error);
}

static bool freeze_data(const Plan *plan, const Problem *problem, const char *folder,
                        GError **error) {
    if (!problem->source || problem->source->entry)
        return true;
    const Value *source = settings_find(problem->settings, "source");
    const Value *labels = settings_find(problem->settings, "labels");
    if (!freeze_beside(plan, source, source->text, folder, error))
        return false;
    if (labels)
        return freeze_beside(plan, labels, labels->text, folder, error);
    if (!problem->source->labels)
        return true;
    /* Labels that no key names were found next to the data. */
    g_autofree char *parent = g_path_get_dirname(source->text);
    g_autofree char *name = g_path_get_basename(problem->source->labels->paths->pdata[0]);
    g_autofree char *sibling = g_build_filename(parent, name, NULL);
    return freeze_beside(plan, source, sibling, folder, error);
}

/* The folders in which a script may look for more than is copied are added to `folders`. */
static bool freeze_script(const Script *script, const char *folder, GPtrArray *folders,
                          GError **error) {
    g_ptr_array_extend_and_steal(folders, search_folders(script->folder));
    for (guint i = 0; i < script->files->len + script->also_read->len; i++) {
        bool is_found = i < script->files->len;
        const ScriptFile *file =
            is_found ? script->files->pdata[i] : script->also_read->pdata[i - script->files->len];
        /* A data file elsewhere may be huge, and is likely to be opened by its absolute path. */
        if (file->is_pinned ||
            !(is_found || path_is_within(file->path, script->folder) || file_is_code(file->path)))
            continue;
        if (!freeze_file(folder, "/", file->path + 1, error))
            return false;
        g_ptr_array_add(folders, g_path_get_dirname(file->path));
    }
    return true;
}

static bool freeze_plan(const Plan *plan, const char *folder, GPtrArray *folders, GError **error) {
    g_autofree char *beside = config_folder_of(plan), *here = folder_absolute(".");
    bool ok = make_mirror(folder, beside, error) && make_mirror(folder, here, error);
    for (guint i = 0; ok && i < plan->problems->len; i++)
        ok = freeze_data(plan, &g_array_index(plan->problems, Problem, i), folder, error);
    for (guint i = 0; ok && i < plan->scripts->len; i++)
        ok = freeze_script(plan->scripts->pdata[i], folder, folders, error);
    return ok;
}

/* A script may use more of its folder than is known, such as a virtual environment. So what is
 * not copied is linked. */
static bool link_the_rest(const char *original, const char *mirror, GError **error) {
    g_autoptr(GPtrArray) entries = folder_entries(original);
    for (guint i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        g_autofree char *twin = g_build_filename(mirror, strrchr(entry, '/'), NULL);
        if (g_file_test(twin, G_FILE_TEST_IS_SYMLINK) || g_str_has_suffix(entry, "/__pycache__"))
            continue;
        if (g_file_test(twin, G_FILE_TEST_IS_DIR)) {
            if (!link_the_rest(entry, twin, error))
                return false;
        } else if (symlink(entry, twin) != 0 && errno != EEXIST) {
            return fail_work(error, "cannot link %s: %s", twin, g_strerror(errno));
        }
    }
    return true;
}

static bool freeze_program(const char *folder, GError **error) {
    const Catalogue *catalogue = catalogue_get(error);
    g_autofree char *program = g_build_filename(folder, "psdlab", NULL);
    if (!catalogue || !file_copy("/proc/self/exe", program, error))
        return false;
    g_autoptr(GPtrArray) shipped = folder_entries(catalogue->folder);
    for (guint i = 0; i < shipped->len; i++) {
        const char *path = shipped->pdata[i];
        g_autofree char *copy =
            g_build_filename(folder, "configs", "datasets", strrchr(path, '/'), NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !file_copy(path, copy, error))
            return false;
    }
    return true;
}

bool plans_can_freeze(const GPtrArray *plans, GError **error) {
    for (guint p = 0; p < plans->len; p++) {
        const GArray *problems = ((Plan *)plans->pdata[p])->problems;
        for (guint i = 0; i < problems->len; i++) {
            const Problem *problem = &g_array_index(problems, Problem, i);
            for (const DataSource *source = problem->source; source; source = source->labels)
                if (source->copy)
                    return fail_input(error,
                                      "%s: a job cannot read a pipe; save the data as a file",
                                      settings_origin(problem->settings, "source", ""));
        }
    }
    return true;
}

bool plans_freeze(const GPtrArray *plans, const char *folder, GError **error) {
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    bool ok = freeze_program(folder, error);
    for (guint p = 0; ok && p < plans->len; p++)
        ok = freeze_plan(plans->pdata[p], folder, folders, error);
    for (guint i = 0; ok && i < folders->len; i++)
        ok = make_mirror(folder, folders->pdata[i], error);
    /* Links come last, so that no copy is taken for done, or written, through one. */
    g_autoptr(GHashTable) linked = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; ok && i < folders->len; i++) {
        g_autofree char *mirror = mirrored(folder, folders->pdata[i]);
        ok = !g_hash_table_add(linked, folders->pdata[i]) ||
             link_the_rest(folders->pdata[i], mirror, error);
    }
    return ok;
}

/* Modules are then found among the copies. */
static void thaw_search_paths(const char *folder) {
    for (const char *const *name = search_path_variables; *name; name++) {
        if (!g_getenv(*name))
            continue;
        g_auto(GStrv) entries = g_strsplit(g_getenv(*name), ":", 0);
        for (char **entry = entries; *entry; entry++) {
            g_autofree char *given = *entry, *plain = g_canonicalize_filename(given, "/");
            g_autofree char *copy = mirrored(folder, plain);
            bool is_copied = g_path_is_absolute(given) && !strchr(copy, ':') &&
                             g_file_test(copy, G_FILE_TEST_IS_DIR);
            *entry = g_strdup(is_copied ? copy : given);
        }
        g_autofree char *joined = g_strjoinv(":", entries);
        g_setenv(*name, joined, true);
    }
}

Plan *plan_thaw(Database *database, int64_t id, const char *folder, GError **error) {
    g_autoptr(StoredRun) run = store_read_run(database, id, error);
    if (!run)
        return NULL;
    g_autofree char *here = mirrored(folder, run->working_folder);
    g_autofree char *path = mirrored(folder, run->config_path);
    if (chdir(here) != 0) {
        fail_work(error, "%s: %s", here, g_strerror(errno));
        return NULL;
    }
    thaw_search_paths(folder);
    g_autoptr(Plan) plan = stored_run_plan(run, path, NULL, error);
    if (!plan)
        return NULL;
    for (guint i = 0; i < plan->scripts->len; i++)
        ((Script *)plan->scripts->pdata[i])->mirror = g_build_filename(folder, "files", NULL);
    bool restored = scripts_restore(plan, database, id);
    forced_recall(plan, database, id);
    if (!restored || !g_str_equal(plan_digest(plan).text, run->plan_digest)) {
        fail_work(error,
                  "%s: a data file or a script has changed since the submission, or cannot be "
                  "found from this machine; submit again",
                  plan->name);
        return NULL;
    }
    /* The run's record names the original. */
    g_free(plan->file->path);
    plan->file->path = g_strdup(run->config_path);
    return g_steal_pointer(&plan);
}
