#include "store/database.h"

#include "common/files.h"
#include "store/format.h"
#include "store/journal.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stdarg.h>

struct Database {
    char *path;
    sqlite3 *handle;
    GHashTable *statements; /* by the address of their SQL */
    GError *failure;
    bool in_wal_mode;
};

const char *database_path(const Database *database) {
    return database->path;
}

sqlite3 *database_handle(const Database *database) {
    return database->handle;
}

/* SQLite's message does not say why a system call failed. Nor does sqlite3_system_errno() after a
 * commit, so the file is asked too. */
static int system_cause(sqlite3 *handle, int code) {
    if (code == SQLITE_BUSY && errno == ENOLCK)
        return ENOLCK;
    int cause = 0;
    if (code != SQLITE_IOERR && code != SQLITE_CANTOPEN)
        return 0;
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    return sqlite3_system_errno(handle) ? sqlite3_system_errno(handle) : cause;
}

static bool succeeded(Database *database, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return true;
    int cause = system_cause(database->handle, code);
    if (!database->failure)
        g_set_error(&database->failure, PSDLAB_ERROR,
                    code == SQLITE_NOTADB ? ERROR_INPUT : ERROR_WORK, "%s: %s%s%s", database->path,
                    sqlite3_errmsg(database->handle), cause ? ": " : "",
                    cause ? g_strerror(cause) : "");
    return false;
}

static sqlite3_stmt *bind(Database *database, const char *sql, const char *types, va_list values) {
    if (database->failure)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(database->statements, sql);
    if (!statement) {
        if (!succeeded(database, sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL)))
            return NULL;
        g_hash_table_insert(database->statements, (void *)sql, statement);
    }
    sqlite3_reset(statement);
    for (int i = 0; types[i]; i++) {
        int code = 0;
        if (types[i] == 's')
            code = sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1,
                                     SQLITE_TRANSIENT);
        else if (types[i] == 'i')
            code = sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t));
        else
            code = sqlite3_bind_double(statement, i + 1, va_arg(values, double));
        if (!succeeded(database, code))
            return NULL;
    }
    return statement;
}

sqlite3_stmt *database_query(Database *database, const char *sql, const char *types, ...) {
    va_list values;
    va_start(values, types);
    sqlite3_stmt *statement = bind(database, sql, types, values);
    va_end(values);
    return statement;
}

bool database_next(Database *database, sqlite3_stmt *statement) {
    if (!statement)
        return false;
    int code = database->failure ? SQLITE_DONE : sqlite3_step(statement);
    if (code == SQLITE_ROW)
        return true;
    succeeded(database, code);
    sqlite3_reset(statement);
    return false;
}

static int64_t run_to_end(Database *database, sqlite3_stmt *statement) {
    if (!database_next(database, statement))
        return 0;
    int64_t first = sqlite3_column_int64(statement, 0);
    while (database_next(database, statement))
        continue;
    return first;
}

void database_execute(Database *database, const char *sql, const char *types, ...) {
    va_list values;
    va_start(values, types);
    run_to_end(database, bind(database, sql, types, values));
    va_end(values);
}

int64_t database_integer(Database *database, const char *sql, const char *types, ...) {
    va_list values;
    va_start(values, types);
    int64_t first = run_to_end(database, bind(database, sql, types, values));
    va_end(values);
    return first;
}

char *database_text(Database *database, const char *sql, const char *types, ...) {
    va_list values;
    va_start(values, types);
    sqlite3_stmt *row = bind(database, sql, types, values);
    va_end(values);
    if (!database_next(database, row))
        return NULL;
    char *text = g_strdup((const char *)sqlite3_column_text(row, 0));
    sqlite3_reset(row);
    return text;
}

int64_t database_copy_row(Database *database, const char *sql, sqlite3_stmt *row) {
    sqlite3_stmt *statement = database_query(database, sql, "");
    for (int i = 0; statement && i < sqlite3_column_count(row); i++)
        succeeded(database, sqlite3_bind_value(statement, i + 1, sqlite3_column_value(row, i)));
    return run_to_end(database, statement);
}

/* A deferred transaction that later writes would fail at once if another run held the lock. */
void database_begin(Database *database) {
    database_execute(database, "BEGIN IMMEDIATE", "");
}

bool database_commit(Database *database, GError **error) {
    database_execute(database, "COMMIT", "");
    return database_check(database, error);
}

static bool check_reading(sqlite3_stmt **statement, sqlite3 *handle, const char *sql,
                          GError **error) {
    const char *rest = NULL;
    if (sqlite3_prepare_v2(handle, sql, -1, statement, &rest) != SQLITE_OK)
        return fail_input(error, "bad query: %s", sqlite3_errmsg(handle));
    g_autoptr(sqlite3_stmt) second = NULL;
    if (!*statement || sqlite3_prepare_v2(handle, rest, -1, &second, NULL) != SQLITE_OK || second)
        return fail_input(error, "a query must be exactly one statement");
    if (!sqlite3_stmt_readonly(*statement) || sqlite3_column_count(*statement) == 0)
        return fail_input(error, "a query can only read");
    return true;
}

sqlite3_stmt *database_prepare_reading(Database *database, const char *sql, GError **error) {
    g_autoptr(sqlite3_stmt) statement = NULL;
    return check_reading(&statement, database->handle, sql, error) ? g_steal_pointer(&statement)
                                                                   : NULL;
}

bool database_check(Database *database, GError **error) {
    if (!database->failure)
        return true;
    if (!sqlite3_get_autocommit(database->handle))
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    g_propagate_error(error, g_steal_pointer(&database->failure));
    return false;
}

const char *column_text(sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

double column_number(sqlite3_stmt *row, int column) {
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}

void database_run_script(Database *database, const char *script) {
    if (!database->failure)
        succeeded(database, sqlite3_exec(database->handle, script, NULL, NULL, NULL));
}

static bool check_path(const char *path, DatabaseMode mode, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR) || !*path)
        return fail_input(error, "'%s' is a folder, not a database file", path);
    if (mode == DATABASE_READ && !g_file_test(path, G_FILE_TEST_EXISTS))
        return fail_input(error, "%s: no such database; `psdlab run` creates one", path);
    /* SQLite takes a file of one byte for an empty one, and would write over it. */
    GStatBuf file;
    if (g_stat(path, &file) == 0 && file.st_size == 1)
        return fail_input(error, "%s: this is not a psdlab results database", path);
    g_autofree char *folder = g_path_get_dirname(path);
    return mode == DATABASE_READ || folder_make(folder, error);
}

static void finalize_statement(void *statement) {
    sqlite3_finalize(statement);
}

static Database *database_new(const char *path) {
    Database *database = g_new0(Database, 1);
    database->path = g_strdup(path);
    database->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement);
    return database;
}

Database *database_open_scratch(void) {
    Database *database = database_new("the database in memory");
    if (succeeded(database, sqlite3_open(":memory:", &database->handle))) {
        sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
        format_create(database);
    }
    return database;
}

Database *database_open(const char *path, DatabaseMode mode, GError **error) {
    if (!check_path(path, mode, error))
        return NULL;
    g_autoptr(Database) database = database_new(path);
    /* An absolute name is never taken for ":memory:" or a URI. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    bool uses_wal = mode == DATABASE_WRITE && journal_can_use_wal(absolute);
    journal_recover(absolute, APPLICATION_ID);
    int flags =
        mode == DATABASE_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    if (succeeded(database, sqlite3_open_v2(absolute, &database->handle,
                                            flags | SQLITE_OPEN_NOMUTEX, NULL))) {
        journal_wait_for_locks(database->handle, mode == DATABASE_WRITE && !uses_wal);
        /* A mistyped "column" is an error, not a string. */
        sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    }
    database_run_script(database, "PRAGMA cache_size = -100000"); /* in KiB */
    if (!format_prepare(database, mode, error))
        return NULL;
    if (uses_wal)
        database->in_wal_mode = succeeded(database, journal_enter_wal(database->handle));
    if (mode == DATABASE_WRITE)
        database_run_script(database, "PRAGMA foreign_keys = ON");
    return database_check(database, error) ? g_steal_pointer(&database) : NULL;
}

void database_close(Database *database) {
    g_hash_table_unref(database->statements);
    if (database->in_wal_mode)
        journal_leave_wal(database->handle);
    sqlite3_close(database->handle);
    g_clear_error(&database->failure);
    g_free(database->path);
    g_free(database);
}
