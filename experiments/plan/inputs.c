#include "plan/inputs.h"

#include "common/files.h"

static void add_source(GHashTable *paths, const DataSource *source) {
    for (; source && !source->entry; source = source->labels)
        for (guint i = 0; !source->copy && i < source->paths->len; i++)
            g_hash_table_add(paths, path_absolute(source->paths->pdata[i]));
}

static void add_script(GHashTable *paths, const Script *script) {
    for (guint i = 0; i < script->files->len; i++)
        g_hash_table_add(paths, g_strdup(((ScriptFile *)script->files->pdata[i])->path));
}

void add_input_keys(Plan *plan) {
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GList) sources = g_hash_table_get_values(plan->sources);
    for (const GList *source = sources; source; source = source->next)
        add_source(paths, source->data);
    for (guint i = 0; i < plan->scripts->len; i++)
        add_script(paths, plan->scripts->pdata[i]);
    g_autoptr(GList) distinct = g_hash_table_get_keys(paths);
    for (const GList *path = distinct; path; path = path->next)
        plan_keep_key(plan, "input", path->data, "path", path->data);
}
