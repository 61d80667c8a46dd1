/* A results database: opening it, and running statements on it. */
#pragma once

#include "base/error.h"

#include <sqlite3.h>

typedef struct Database Database;

typedef enum { DATABASE_READ, DATABASE_WRITE } DatabaseMode;

/* Writing creates the file and its folder. A file of another program or of a newer format is
 * refused untouched. */
Database *database_open(const char *path, DatabaseMode mode, GError **error);
/* An empty database in memory. */
Database *database_open_scratch(void);
void database_close(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

const char *database_path(const Database *database);
sqlite3 *database_handle(const Database *database);

/* The calls below do nothing after one has failed, and database_check() then tells why. So a
 * sequence of them needs one check, at its end.
 *
 * `types` has a letter for each parameter: s (const char *), i (int64_t), d (double; NaN is NULL).
 * `sql` must be a literal or outlive the database: its statement is prepared once and kept. */
void database_execute(Database *database, const char *sql, const char *types, ...);

/* for (sqlite3_stmt *row = database_query(...); database_next(database, row);) { ... }
 * Read the rows to their end: a statement left open holds a read lock. */
sqlite3_stmt *database_query(Database *database, const char *sql, const char *types, ...);
bool database_next(Database *database, sqlite3_stmt *statement);

/* The first column of the first row, or 0 if there is none. */
int64_t database_integer(Database *database, const char *sql, const char *types, ...);

/* The same as text to free, or NULL. */
char *database_text(Database *database, const char *sql, const char *types, ...);

/* As database_integer(), with the columns of `row`, which may be another database's, as the
 * parameters. */
int64_t database_copy_row(Database *database, const char *sql, sqlite3_stmt *row);

/* Any number of statements, which are not kept. */
void database_run_script(Database *database, const char *script);

/* A transaction that writes. Committing is also the check. */
void database_begin(Database *database);
bool database_commit(Database *database, GError **error);

/* A user's SQL, which must be one statement that only reads. The caller finalises it. */
sqlite3_stmt *database_prepare_reading(Database *database, const char *sql, GError **error);

/* On a failure, also rolls back any open transaction. */
bool database_check(Database *database, GError **error);

/* NULL reads as "" and as NaN, never as 0. */
const char *column_text(sqlite3_stmt *row, int column);
double column_number(sqlite3_stmt *row, int column);
