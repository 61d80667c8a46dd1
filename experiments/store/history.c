#include "store/history.h"

#include "plan/overrides.h"

void stored_run_free(StoredRun *run) {
    g_free(run->config_path);
    g_free(run->config_text);
    g_free(run->working_folder);
    g_free(run->plan_digest);
    g_free(run->filter);
    g_free(run->submission);
    g_strfreev(run->overrides);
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
    for (; more && *more; more++)
        g_strv_builder_add(builder, *more);
    g_auto(GStrv) overrides = g_strv_builder_end(builder);
    return plan_new(g_steal_pointer(&file), overrides, error);
}

bool store_delete_run(Database *database, int64_t run, size_t *trials, GError **error) {
    database_begin(database);
    database_execute(database, "UPDATE runs SET deleted = 1 WHERE ? IN (id, part_of)", "i", run);
    database_execute(database, "DELETE FROM verdicts WHERE run = ?", "i", run);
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
