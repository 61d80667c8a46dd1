#include "run/replan.h"

#include "common/files.h"
#include "store/forced.h"
#include "store/scripts.h"

#include <stdio.h>
#include <unistd.h>

void replanned_clear(Replanned *again) {
    g_clear_pointer(&again->plan, plan_free);
    g_clear_pointer(&again->run, stored_run_free);
    if (again->former_folder && chdir(again->former_folder) != 0)
        fprintf(stderr, "The working folder %s is gone\n", again->former_folder);
    g_clear_pointer(&again->former_folder, g_free);
}

bool replan_recall(Plan *plan, Database *database, int64_t run, GError **error) {
    g_autoptr(GPtrArray) plans = g_ptr_array_new();
    g_ptr_array_add(plans, plan);
    scripts_recall(plans, database);
    forced_recall(plan, database, run);
    return database_check(database, error);
}

bool replan(Replanned *again, Database *database, int64_t run, const char *folder,
            char *const *overrides, GError **error) {
    if (!(again->run = store_read_run(database, run, error)))
        return false;
    g_autofree char *name = g_path_get_basename(again->run->config_path);
    g_autofree char *moved = folder ? g_build_filename(folder, name, NULL) : NULL;
    g_autofree char *path = path_absolute(moved ? moved : again->run->config_path);
    again->former_folder = g_get_current_dir();
    if (!folder && chdir(again->run->working_folder) != 0)
        fprintf(stderr, "The run's working folder %s is gone\n", again->run->working_folder);
    again->plan = stored_run_plan(again->run, path, overrides, error);
    return again->plan && replan_recall(again->plan, database, run, error);
}
