#include "plan/configs.h"

#include "base/text.h"
#include "common/files.h"
#include "data/catalogue/folders.h"
#include "plan/overrides.h"

#include <string.h>

static bool is_config_name(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && g_ascii_strcasecmp(dot, ".ini") == 0 && !g_str_equal(name, "catalogue.ini");
}

static bool add_folder(GPtrArray *paths, const char *folder, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);
    if (!listing)
        return fail_input(error, "%s", cause->message);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] == '.' || g_str_has_suffix(name, ".slurm")) /* copies made for Slurm */
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !add_folder(paths, path, error))
                return false;
        } else if (is_config_name(name)) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    return true;
}

GPtrArray *configs_in(const char *folder, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!add_folder(paths, folder, error))
        return NULL;
    paths_sort(paths);
    return g_steal_pointer(&paths);
}

static bool add_files(GPtrArray *files, GHashTable *seen, const char *argument, GError **error) {
    bool is_folder = g_file_test(argument, G_FILE_TEST_IS_DIR);
    g_autoptr(GPtrArray) paths =
        is_folder ? configs_in(argument, error) : g_ptr_array_new_with_free_func(g_free);
    if (!paths)
        return false;
    if (!is_folder)
        g_ptr_array_add(paths, g_strdup(argument));
    if (paths->len == 0)
        return fail_input(error, "%s: there is no .ini file in this folder", argument);
    for (guint i = 0; i < paths->len; i++) {
        if (!g_hash_table_add(seen, g_canonicalize_filename(paths->pdata[i], NULL)))
            continue;
        IniFile *file = ini_file_read(paths->pdata[i], error);
        if (!file)
            return false;
        g_ptr_array_add(files, file);
    }
    return true;
}

static bool check_name_is_new(const GPtrArray *plans, const Plan *plan, GError **error) {
    for (guint i = 0; i < plans->len; i++) {
        const Plan *other = plans->pdata[i];
        if (other != plan && g_str_equal(other->name, plan->name))
            return fail_input(error, "%s and %s are both named '%s'; one would hide the other",
                              other->file->path, plan->file->path, plan->name);
    }
    return true;
}

GPtrArray *plans_read(char *const *paths, char *const *overrides, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)ini_file_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *paths; paths++)
        if (!add_files(files, seen, *paths, error))
            return NULL;
    if (!overrides_apply(files, overrides, error))
        return NULL;
    g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);
    while (files->len) {
        Plan *plan = plan_new(g_ptr_array_steal_index(files, 0), overrides, error);
        if (!plan)
            return NULL;
        g_ptr_array_add(plans, plan);
        if (!check_name_is_new(plans, plan, error))
            return NULL;
    }
    return g_steal_pointer(&plans);
}

char **shipped_configs(char *const *names, GError **error) {
    g_autofree char *folder = configs_folder(error);
    g_autoptr(GPtrArray) all = folder ? configs_in(folder, error) : NULL;
    if (!all)
        return NULL;
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < all->len; i++) {
        const char *relative = (char *)all->pdata[i] + strlen(folder) + 1;
        g_ptr_array_add(
            known, g_strdelimit(g_strndup(relative, strlen(relative) - strlen(".ini")), "/", '-'));
    }
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    char *usual[] = {"meyer2011", "bach2011", "beyond", NULL};
    for (char *const *name = *names ? names : usual; *name; name++) {
        g_autofree char *group = g_strconcat(*name, "-", NULL);
        bool found = false;
        for (guint i = 0; i < all->len; i++)
            if (g_str_equal(known->pdata[i], *name) || g_str_has_prefix(known->pdata[i], group)) {
                g_strv_builder_add(paths, all->pdata[i]);
                found = true;
            }
        if (!found) {
            refuse_name("reproduce", "experiment", *name, known, error);
            return NULL;
        }
    }
    return g_strv_builder_end(paths);
}
