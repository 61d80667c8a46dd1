#include "store/scripts.h"

#include "common/text.h"
#include "methods/file_state.h"
#include "methods/file_uses.h"
#include "plan/identity.h"

/* Going through the runs lets SQLite use the table's index. */
#define FROM_KEYS " FROM runs CROSS JOIN section_keys ON run = runs.id"

static bool keep(Database *database, int64_t run, const char *type, const char *name,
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

static void store_file(Database *database, int64_t run, const Script *script,
                       const ScriptFile *file) {
    g_autofree char *raw = script_name_of(script, file->path), *name = g_utf8_make_valid(raw, -1);
    if (!keep(database, run, "script", name, "digest", file->digest) ||
        may_be_private(script, file, name))
        return;
    g_autofree char *text = file_text(file->path);
    if (text && g_strcmp0(file_digest(file->path), file->digest) == 0)
        keep(database, run, "script", name, "text", text);
}

void store_scripts(Database *database, int64_t run, const Plan *plan) {
    for (guint s = 0; s < plan->scripts->len; s++) {
        const Script *script = plan->scripts->pdata[s];
        keep(database, run, "script_digest", script->label, "digest", script->digest);
        for (guint i = 0; i < script->files->len; i++)
            store_file(database, run, script, script->files->pdata[i]);
        for (guint i = 0; i < script->also_read->len; i++)
            store_file(database, run, script, script->also_read->pdata[i]);
    }
}

static void store_use(Database *database, int64_t run, const Script *script, const char *use,
                      const char *state) {
    if (g_str_has_prefix(use, USE_WROTE)) {
        keep(database, run, "script_output", script->label, use, "");
        return;
    }
    /* A file that the command rewrites is expected as the run's last trial left it. */
    bool is_rewritten = g_str_has_prefix(use, USE_REWROTE);
    g_autofree char *path = file_use_path(script, use);
    if (keep(database, run, "script_use", script->digest, use, state) &&
        g_str_has_prefix(use, USE_READ) && g_strcmp0(file_digest(path), state) == 0)
        store_file(database, run, script, &(ScriptFile){.path = path, .digest = state});
    if (is_rewritten)
        database_execute(database,
                         "UPDATE section_keys SET value = ?"
                         " WHERE (run, type, key) = (?, 'script_use', ?)",
                         "sis", file_use_state(script, use), run, use);
    else
        database_execute(database,
                         "UPDATE section_keys SET value = '" STATE_UNKNOWN "'"
                         " WHERE (run, type, name, key) = (?, 'script_use', ?, ?) AND value <> ?",
                         "isss", run, script->digest, use, state);
}

bool store_script_uses(Database *database, int64_t run, const Script *script, const guint8 *bytes,
                       const guint8 *end, GError **error) {
    if (bytes == end)
        return true;
    database_begin(database);
    for (const char *use = (const char *)bytes; use < (const char *)end;) {
        const char *state = use + strlen(use) + 1;
        store_use(database, run, script, use, state);
        use = state + strlen(state) + 1;
    }
    return database_commit(database, error);
}

/* A binary file outside the config's folder may well be a part of that machine. */
void scripts_compare_shards(Database *database, int64_t run, GPtrArray *conflicts) {
    static const char sql[] =
        "SELECT 'the shards ' || key || ' with different content'" FROM_KEYS
        " WHERE ifnull(part_of, id) = (SELECT ifnull(part_of, id) FROM runs WHERE id = ?1)"
        " AND type = 'script_use' AND key LIKE '" USE_READ "%' AND (key NOT LIKE '" USE_READ "../%'"
        " OR key IN (SELECT '" USE_READ "' || name FROM section_keys"
        "  WHERE (run, type, key) = (?1, 'script', 'text')))"
        " GROUP BY name, key HAVING count(DISTINCT value) > 1";
    for (sqlite3_stmt *row = database_query(database, sql, "i", run); database_next(database, row);)
        if (!names_include(conflicts, column_text(row, 0)))
            g_ptr_array_add(conflicts, g_strdup(column_text(row, 0)));
}

static void drop_outputs(Script *script, Database *database) {
    static const char sql[] =
        "SELECT DISTINCT key" FROM_KEYS " WHERE type = 'script_output' AND name = ?";
    for (sqlite3_stmt *row = database_query(database, sql, "s", script->label);
         database_next(database, row);) {
        g_autofree char *path = file_use_path(script, column_text(row, 0));
        ScriptFile *file = script_files_find(script->files, path);
        if (file && !file->is_declared)
            g_ptr_array_remove(script->files, file);
    }
    script_update_digest(script);
}

/* Returns each use under the script's digest that would now find something else, with that. */
static GString *review_uses(Script *script, Database *database) {
    static const char sql[] =
        "SELECT DISTINCT key, value FROM (SELECT key, value, run, max(run) OVER (PARTITION BY key)"
        " AS last" FROM_KEYS " WHERE type = 'script_use' AND name = ?)"
        " WHERE run = last OR key NOT LIKE '" USE_REWROTE "%' ORDER BY key";
    GString *changes = g_string_new(NULL);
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
        g_string_append_printf(changes, "%s\n%s\n", use, state);
        g_free(last_change);
        last_change = g_strdup(use);
    }
    return changes;
}

static void recall_uses(Plan *plan, Script *script, Database *database) {
    for (;;) {
        g_autoptr(GString) changes = review_uses(script, database);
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

static bool recall(const GPtrArray *plans, Database *database, GError **error) {
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    for (guint p = 0; p < plans->len; p++)
        g_ptr_array_extend(scripts, ((Plan *)plans->pdata[p])->scripts, NULL, NULL);
    for (guint i = 0; i < scripts->len; i++)
        drop_outputs(scripts->pdata[i], database);
    separate_twins(plans, scripts);
    for (guint p = 0; p < plans->len; p++) {
        Plan *plan = plans->pdata[p];
        for (guint s = 0; s < plan->scripts->len; s++)
            recall_uses(plan, plan->scripts->pdata[s], database);
        update_cells(plan);
    }
    return database_check(database, error);
}

bool scripts_recall(const GPtrArray *plans, const char *database_path, GError **error) {
    guint scripts = 0;
    for (guint p = 0; p < plans->len; p++)
        scripts += ((Plan *)plans->pdata[p])->scripts->len;
    if (scripts == 0)
        return true;
    g_autoptr(Database) database = file_stamp(database_path).size
                                       ? database_open(database_path, DATABASE_READ, error)
                                       : database_open_scratch();
    return database && recall(plans, database, error);
}

bool scripts_recall_one(Plan *plan, Database *database, GError **error) {
    g_autoptr(GPtrArray) plans = g_ptr_array_new();
    g_ptr_array_add(plans, plan);
    return recall(plans, database, error);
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
