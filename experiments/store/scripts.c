#include "store/scripts.h"

#include "base/text.h"
#include "common/files.h"
#include "outside/file_state.h"
#include "outside/file_uses.h"
#include "plan/identity.h"

bool scripts_keep(Database *database, int64_t run, const char *type, const char *name,
                  const char *key, const char *value) {
    return database_integer(database,
                            "INSERT OR IGNORE INTO section_keys VALUES (?, ?, ?, ?, ?) RETURNING 1",
                            "issss", run, type, name, key, value);
}

static char *kept(Database *database, int64_t run, const char *type, const char *name) {
    return database_text(database,
                         "SELECT value FROM section_keys"
                         " WHERE (run, type, name, key) = (?, ?, ?, 'digest')",
                         "iss", run, type, name);
}

/* Databases are passed around, so what may hold a password is known by its digest alone. */
static bool may_be_private(const Script *script, const ScriptFile *file, const char *name) {
    bool is_hidden = g_regex_match_simple("(^|/)\\.(?!\\./)", name, G_REGEX_RAW, 0);
    return is_hidden || !(script_files_find(script->files, file->path) ||
                          path_is_within(file->path, script->folder) || file_is_code(file->path));
}

void store_script_file(Database *database, int64_t run, const Script *script,
                       const ScriptFile *file) {
    g_autofree char *raw = script_name_of(script, file->path), *name = g_utf8_make_valid(raw, -1);
    if (!scripts_keep(database, run, "script", name, "digest", file->digest) ||
        may_be_private(script, file, name))
        return;
    g_autofree char *text = file_text(file->path);
    if (text && g_strcmp0(file_digest(file->path), file->digest) == 0)
        scripts_keep(database, run, "script", name, "text", text);
}

void store_scripts(Database *database, int64_t run, const Plan *plan) {
    for (guint s = 0; s < plan->scripts->len; s++) {
        const Script *script = plan->scripts->pdata[s];
        scripts_keep(database, run, "script_digest", script->label, "digest", script->digest);
        for (guint i = 0; i < script->files->len; i++)
            store_script_file(database, run, script, script->files->pdata[i]);
        for (guint i = 0; i < script->also_read->len; i++)
            store_script_file(database, run, script, script->also_read->pdata[i]);
    }
}

/* Returns the paths (of char *) that the command has written to in any run. */
static GPtrArray *drop_outputs(Script *script, Database *database) {
    static const char sql[] =
        "SELECT DISTINCT key" FROM_KEYS " WHERE type = 'script_output' AND name = ?";
    GPtrArray *outputs = g_ptr_array_new_with_free_func(g_free);
    for (sqlite3_stmt *row = database_query(database, sql, "s", script->label);
         database_next(database, row);) {
        char *path = file_use_path(script, column_text(row, 0));
        ScriptFile *file = script_files_find(script->files, path);
        if (file && !file->is_declared)
            g_ptr_array_remove(script->files, file);
        g_ptr_array_add(outputs, path);
    }
    script_update_digest(script);
    return outputs;
}

/* Returns each use under the script's digest that would now find something else, with that. The
 * command's outputs are named only if nothing else is, since the coming run may change them. */
static GString *review_uses(Script *script, const GPtrArray *outputs, Database *database) {
    static const char sql[] =
        "SELECT DISTINCT key, value FROM (SELECT key, value, run, max(run) OVER (PARTITION BY key)"
        " AS last" FROM_KEYS " WHERE type = 'script_use' AND name = ?)"
        " WHERE run = last OR key NOT LIKE '" USE_REWROTE "%' ORDER BY key";
    g_autoptr(GString) of_inputs = g_string_new(NULL);
    g_autoptr(GString) of_outputs = g_string_new(NULL);
    g_autofree char *last_change = NULL;
    for (sqlite3_stmt *row = database_query(database, sql, "s", script->digest);
         database_next(database, row);) {
        const char *use = column_text(row, 0), *state = file_use_state(script, use);
        g_autofree char *path = file_use_path(script, use);
        if (g_str_has_prefix(use, USE_READ) && file_digest(path) &&
            !script_files_find(script->also_read, path))
            script_files_add(script->also_read, (ScriptFile){.path = path, .digest = state});
        if (g_str_equal(state, column_text(row, 1)) || g_strcmp0(use, last_change) == 0)
            continue;
        g_string_append_printf(file_use_is_of_output(script, use, outputs) ? of_outputs : of_inputs,
                               "%s\n%s\n", use, state);
        g_free(last_change);
        last_change = g_strdup(use);
    }
    return of_inputs->len ? g_steal_pointer(&of_inputs) : g_steal_pointer(&of_outputs);
}

/* What a trial reads is known only once it has run. So the trials that a run in another folder
 * still waits for are left to it: each would take the other's results for its own. */
static bool is_awaited_elsewhere(const Script *script, Database *database) {
    static const char sql[] =
        "SELECT DISTINCT config_path FROM listed_runs AS runs CROSS JOIN section_keys ON run = id"
        " WHERE (type, value) = ('script_digest', ?1) AND EXISTS (SELECT 1 FROM cells"
        "  CROSS JOIN slots ON cell = cells.id LEFT JOIN trials ON trials.id = trial"
        "  WHERE plan = runs.plan AND settings ->> 'script_digest' = ?1"
        "  AND ifnull(status = 'failed', 1))";
    bool awaited = false;
    for (sqlite3_stmt *row = database_query(database, sql, "s", script->digest);
         database_next(database, row);) {
        g_autofree char *folder = g_path_get_dirname(column_text(row, 0));
        awaited |=
            g_file_test(folder, G_FILE_TEST_IS_DIR) && !paths_are_same(folder, script->folder);
    }
    return awaited;
}

/* Whether an earlier run had to put this folder into the digest. */
static bool has_own_trials(const Script *script, Database *database) {
    Script own = {.digest = g_strdup(script->digest)};
    script_extend_digest(&own, script->folder);
    g_autofree char *digest = own.digest;
    return database_integer(
        database, "SELECT count(*)" FROM_KEYS " WHERE (type, value) = ('script_digest', ?)", "s",
        digest);
}

static void recall_uses(Plan *plan, Script *script, const GPtrArray *outputs, Database *database) {
    for (;;) {
        g_autoptr(GString) changes = review_uses(script, outputs, database);
        if (has_own_trials(script, database) ||
            (changes->len == 0 && is_awaited_elsewhere(script, database)))
            g_string_assign(changes, script->folder);
        if (changes->len == 0)
            return;
        script_extend_digest(script, changes->str);
        g_autofree char *note = g_strdup_printf(
            "%s: '%s' could not be traced, so it is run again; list its files in 'depends' to keep "
            "its results",
            plan->name, script->words[0]);
        if (strstr(changes->str, USE_UNTRACED "\n") && !names_include(plan->notes, note))
            g_ptr_array_add(plan->notes, g_steal_pointer(&note));
    }
}

static bool has_twin_elsewhere(const GPtrArray *scripts, const Script *script) {
    for (guint i = 0; i < scripts->len; i++) {
        const Script *other = scripts->pdata[i];
        if (g_str_equal(other->digest, script->digest) &&
            !g_str_equal(other->folder, script->folder))
            return true;
    }
    return false;
}

/* Copies of a script in two folders may read different files, which is not known until they have
 * run. So within one command they share no trial. */
static void separate_twins(const GPtrArray *plans, const GPtrArray *scripts) {
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL);
    for (guint i = 0; plans->len > 1 && i < scripts->len; i++)
        if (has_twin_elsewhere(scripts, scripts->pdata[i]))
            g_hash_table_add(twins, scripts->pdata[i]);
    for (guint p = 0; p < plans->len; p++) {
        const Plan *plan = plans->pdata[p];
        for (guint s = 0; s < plan->scripts->len; s++)
            if (g_hash_table_contains(twins, plan->scripts->pdata[s]))
                script_extend_digest(plan->scripts->pdata[s], plan->name);
    }
}

static void update_cells(Plan *plan) {
    for (guint i = 0; i < plan->cells->len; i++) {
        Cell *cell = &g_array_index(plan->cells, Cell, i);
        if (cell->variant->script)
            cell->digest = cell_digest(plan, cell);
    }
}

void scripts_recall(const GPtrArray *plans, Database *database) {
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    for (guint p = 0; p < plans->len; p++)
        g_ptr_array_extend(scripts, ((Plan *)plans->pdata[p])->scripts, NULL, NULL);
    g_autoptr(GPtrArray) outputs =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < scripts->len; i++)
        g_ptr_array_add(outputs, drop_outputs(scripts->pdata[i], database));
    separate_twins(plans, scripts);
    for (guint p = 0, i = 0; p < plans->len; p++) {
        Plan *plan = plans->pdata[p];
        for (guint s = 0; s < plan->scripts->len; s++)
            recall_uses(plan, plan->scripts->pdata[s], outputs->pdata[i++], database);
        update_cells(plan);
    }
}

bool scripts_restore(Plan *plan, Database *database, int64_t run) {
    for (guint s = 0; s < plan->scripts->len; s++) {
        Script *script = plan->scripts->pdata[s];
        for (guint i = script->files->len; i-- > 0;) {
            const ScriptFile *file = script->files->pdata[i];
            g_autofree char *name = script_name_of(script, file->path);
            g_autofree char *digest = kept(database, run, "script", name);
            if (!digest)
                g_ptr_array_remove_index(script->files, i);
            else if (!g_str_equal(digest, file->digest) &&
                     !path_is_within(file->path, script->mirror))
                return false;
        }
        char *digest = kept(database, run, "script_digest", script->label);
        if (!digest)
            return false;
        g_free(script->digest);
        script->digest = digest;
    }
    update_cells(plan);
    return true;
}
