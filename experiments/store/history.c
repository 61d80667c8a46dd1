#include "store/history.h"

#include "plan/overrides.h"
#include "store/running.h"
#include "store/runs.h"
#include "store/verdicts.h"

void stored_run_free(StoredRun *run) {
    g_free(run->config_path);
    g_free(run->config_text);
    g_free(run->working_folder);
    g_free(run->plan_digest);
    g_free(run->filter);
    g_free(run->submission);
    g_strfreev(run->overrides);
    g_clear_pointer(&run->recalled, g_hash_table_unref);
    g_free(run);
}

static char *copy_column(sqlite3_stmt *row, int column) {
    return g_strdup((const char *)sqlite3_column_text(row, column));
}

static char **read_strings(Database *database, const char *json) {
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    for (sqlite3_stmt *row = database_query(database, "SELECT value FROM json_each(?)", "s", json);
         database_next(database, row);)
        g_strv_builder_add(strings, column_text(row, 0));
    return g_strv_builder_end(strings);
}

StoredRun *store_read_run(Database *database, int64_t run, GError **error) {
    static const char sql[] =
        "SELECT config_path, config_text, working_folder, digest, overrides, filter, submission,"
        " shards FROM runs JOIN plans ON plans.id = plan WHERE runs.id = ?";
    g_autoptr(StoredRun) stored = g_new0(StoredRun, 1);
    for (sqlite3_stmt *row = database_query(database, sql, "i", run); database_next(database, row);)
        *stored = (StoredRun){.config_path = copy_column(row, 0),
                              .config_text = copy_column(row, 1),
                              .working_folder = copy_column(row, 2),
                              .plan_digest = copy_column(row, 3),
                              .overrides = read_strings(database, column_text(row, 4)),
                              .filter = copy_column(row, 5),
                              .submission = copy_column(row, 6),
                              .shards = (size_t)sqlite3_column_int64(row, 7)};
    stored->recalled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (sqlite3_stmt *row = database_query(database,
                                            "SELECT name, value FROM section_keys WHERE (run, "
                                            "type, key) = (?, 'data', 'recalled')",
                                            "i", run);
         database_next(database, row);)
        g_hash_table_insert(stored->recalled, copy_column(row, 0), copy_column(row, 1));
    bool found = database_check(database, error) &&
                 (stored->config_path || fail_input(error, "%s has no run %" G_GINT64_FORMAT,
                                                    database_path(database), run));
    return found ? g_steal_pointer(&stored) : NULL;
}

Plan *stored_run_plan(const StoredRun *run, const char *path, char *const *more, GError **error) {
    g_autoptr(IniFile) file = ini_file_parse(path, run->config_text, error);
    if (!file)
        return NULL;
    overrides_apply_again(file, run->overrides);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, file);
    if (!overrides_apply(files, more, error))
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)run->overrides);
    bool given = more && *more;
    if (given)
        g_strv_builder_addv(builder, (const char **)more);
    g_auto(GStrv) overrides = g_strv_builder_end(builder);
    /* With other settings, an absent set has no finished trials to show. */
    return plan_with_digests(g_steal_pointer(&file), overrides, given ? NULL : run->recalled,
                             error);
}

/* A deletion would also clear away the hidden run of a control. */
static bool check_ended(Database *database, int64_t run, GError **error) {
    static const char sql[] = "SELECT id FROM runs WHERE (id = ? OR deleted) AND finished IS NULL";
    int64_t going = 0;
    for (sqlite3_stmt *row = database_query(database, sql, "i", run); database_next(database, row);)
        if (running_elsewhere(database, sqlite3_column_int64(row, 0)))
            going = sqlite3_column_int64(row, 0);
    return !going || fail_work(error,
                               "run %" G_GINT64_FORMAT " is still going; wait for it or "
                               "stop it, and then delete",
                               going);
}

bool store_delete_run(Database *database, int64_t run, size_t *trials, GError **error) {
    if (!check_ended(database, run, error))
        return false;
    database_begin(database);
    database_execute(database, "UPDATE runs SET deleted = 1 WHERE ? IN (id, part_of)", "i", run);
    store_forget_verdicts(database, run);
    database_execute(database,
                     "DELETE FROM trials WHERE id NOT IN (SELECT trial FROM cells JOIN slots"
                     " ON cell = cells.id WHERE plan IN (SELECT plan FROM listed_runs))",
                     "");
    *trials = (size_t)database_integer(database, "SELECT changes()", "");
    /* A trial that stays keeps the record of the run that computed it. */
    database_execute(database,
                     "DELETE FROM runs WHERE deleted AND ifnull(part_of, id) NOT IN (SELECT"
                     " ifnull(part_of, id) FROM runs WHERE id IN (SELECT run FROM trials))",
                     "");
    database_execute(database, "DELETE FROM plans WHERE id NOT IN (SELECT plan FROM runs)", "");
    return database_commit(database, error);
}

GArray *runs_named(Database *database, const char *name, GError **error) {
    static const char sql[] = "SELECT max(id) FROM listed_runs LEFT JOIN tags ON run = id"
                              " WHERE ?1 IN (tag, CAST(id AS TEXT)) GROUP BY experiment ORDER BY 1";
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(int64_t));
    for (sqlite3_stmt *row = database_query(database, sql, "s", name);
         database_next(database, row);)
        g_array_append_vals(runs, &(int64_t){sqlite3_column_int64(row, 0)}, 1);
    bool found = database_check(database, error) &&
                 (runs->len || fail_input(error, "%s has no run '%s'; `psdlab runs` lists them",
                                          database_path(database), name));
    return found ? g_steal_pointer(&runs) : NULL;
}

int64_t store_restore_run(Database *database, int64_t run, GError **error) {
    database_begin(database);
    int64_t copy =
        database_integer(database,
                         "INSERT INTO runs (" RUN_COLUMNS ", plan, finished) SELECT " RUN_COLUMNS
                         ", plan, finished FROM runs WHERE id = ? RETURNING id",
                         "i", run);
    database_execute(database,
                     "UPDATE runs SET shard = NULL, shards = NULL, submission = NULL WHERE id = ?",
                     "i", copy);
    database_execute(database,
                     "INSERT INTO section_keys SELECT ?2, type, name, key, value FROM section_keys "
                     "WHERE run = ?1 ORDER BY rowid",
                     "ii", run, copy);
    return database_commit(database, error) ? copy : 0;
}
