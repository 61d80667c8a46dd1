#include "store/script_uses.h"

#include "base/text.h"
#include "outside/file_state.h"
#include "outside/file_uses.h"
#include "store/scripts.h"

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

/* The paths (of char *) that the run's commands have written to. */
static GPtrArray *outputs_of(Database *database, int64_t run, const Script *script) {
    static const char sql[] =
        "SELECT key FROM section_keys WHERE (run, type) = (?, 'script_output')";
    GPtrArray *outputs = g_ptr_array_new_with_free_func(g_free);
    for (sqlite3_stmt *row = database_query(database, sql, "i", run); database_next(database, row);)
        g_ptr_array_add(outputs, file_use_path(script, column_text(row, 0)));
    return outputs;
}

/* Within the trial, since the run was planned, or since any other result under its digest. */
static bool has_changed(Database *database, const Script *script, const char *use,
                        const char *state) {
    if (g_str_equal(use, USE_UNTRACED))
        return false;
    g_autofree char *path = file_use_path(script, use);
    const ScriptFile *planned =
        g_str_has_prefix(use, USE_READ) ? script_files_find(script->also_read, path) : NULL;
    return g_str_equal(state, STATE_UNKNOWN) || (planned && !g_str_equal(planned->digest, state)) ||
           database_integer(database,
                            "SELECT count(*)" FROM_KEYS
                            " WHERE (type, name, key) = ('script_use', ?, ?) AND value <> ?",
                            "sss", script->digest, use, state);
}

static void store_input(Database *database, int64_t run, const Script *script, const char *use,
                        const char *state) {
    g_autofree char *path = file_use_path(script, use);
    if (scripts_keep(database, run, "script_use", script->digest, use, state) &&
        g_str_has_prefix(use, USE_READ) && g_strcmp0(file_digest(path), state) == 0)
        store_script_file(database, run, script, &(ScriptFile){.path = path, .digest = state});
}

/* What the command both reads and changes is expected as the run's last trial left it. */
static void store_rewritten(Database *database, int64_t run, const Script *script,
                            const char *use) {
    g_autofree char *key = g_strconcat(USE_REWROTE, strchr(use, ' ') + 1, NULL);
    scripts_keep(database, run, "script_use", script->digest, key, "");
    database_execute(
        database, "UPDATE section_keys SET value = ? WHERE (run, type, key) = (?, 'script_use', ?)",
        "sis", file_use_state(script, key), run, key);
}

bool store_script_uses(Database *database, int64_t run, const Script *script, const char *uses,
                       const char *end, bool has_result, char **changed, GError **error) {
    if (uses == end)
        return true;
    database_begin(database);
    for (const char *use = uses; use < end; use = after(after(use)))
        if (g_str_has_prefix(use, USE_WROTE))
            scripts_keep(database, run, "script_output", script->label, use, "");
    g_autoptr(GPtrArray) outputs = outputs_of(database, run, script);
    for (const char *use = uses; has_result && !*changed && use < end; use = after(after(use)))
        if (!file_use_is_of_output(script, use, outputs) &&
            has_changed(database, script, use, after(use)))
            *changed = file_use_path(script, use);
    for (const char *use = uses; use < end; use = after(after(use))) {
        bool is_output = file_use_is_of_output(script, use, outputs);
        if (!is_output && has_result && !*changed)
            store_input(database, run, script, use, after(use));
        if (is_output && !g_str_has_prefix(use, USE_WROTE) && !g_str_has_prefix(use, USE_PROBED))
            store_rewritten(database, run, script, use);
    }
    return database_commit(database, error);
}

/* Machines differ outside the config's folder, so there only what was read counts. Different shards
 * may also differ in a listing, in a file's time, and in an outside file whose text is not kept. */
GPtrArray *script_uses_compare(Database *database, Database *shard, GPtrArray *conflicts) {
    static const char uses[] =
        "SELECT name, key, value, shard, iif(key LIKE '% ../%', EXISTS (SELECT 1 FROM section_keys"
        "  AS k WHERE (k.run, k.type, k.key) = (runs.id, 'script', 'text')"
        "  AND '" USE_READ "' || k.name = section_keys.key), key NOT LIKE '" USE_LISTED
        "%' AND value NOT LIKE '% bytes at %')" FROM_KEYS
        " WHERE type = 'script_use' AND key NOT LIKE '" USE_REWROTE "%'"
        " AND (key LIKE '" USE_READ "%' OR key || '/' NOT LIKE '% ../%')";
    static const char rival[] = "SELECT max(ifnull(part_of, id))" FROM_KEYS
                                " WHERE (type, name, key) = ('script_use', ?1, ?2) AND value <> ?3"
                                " AND (?5 OR ifnull(shard = ?4, 1))";
    GPtrArray *digests = g_ptr_array_new_with_free_func(g_free);
    for (sqlite3_stmt *row = database_query(shard, uses, ""); database_next(shard, row);) {
        int64_t run = database_copy_row(database, rival, row);
        if (!run)
            continue;
        g_ptr_array_add(digests, g_strdup(column_text(row, 0)));
        g_autofree char *line = g_strdup_printf(
            "%s and run %" G_GINT64_FORMAT " %s with different content, so that method's "
            "trials are not merged; use another --db, or list the file in 'depends'",
            database_path(shard), run, column_text(row, 1));
        if (!names_include(conflicts, line))
            g_ptr_array_add(conflicts, g_steal_pointer(&line));
    }
    return digests;
}
