#include "store/format.h"

#include <gsl/gsl_cdf.h>

enum {
    FORMAT_VERSION = 2,
    STUDENT_T_ROWS = 1000,
};

static const char format1_tables[] =
#include "schema.sql.inc"
    ;
static const char format2_tables[] =
#include "format2.sql.inc"
    ;
static const char views[] =
#include "views.sql.inc"
    ;

static int64_t version_of(Database *database) {
    return database_integer(database, "PRAGMA user_version", "");
}

static bool is_blank(Database *database) {
    return database_integer(database, "SELECT count(*) FROM sqlite_schema", "") == 0 &&
           database_integer(database, "PRAGMA application_id", "") == 0;
}

/* Runs the script with each match of `pattern` replaced. */
static void run_with(Database *database, const char *script, const char *pattern,
                     const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *changed = g_regex_replace(regex, script, -1, 0, replacement, 0, NULL);
    database_run_script(database, changed);
}

static void migrate_from_format1(Database *database) {
    database_run_script(database, format2_tables);
    run_with(database, views, "^CREATE VIEW (\\w+)", "DROP VIEW IF EXISTS \\1; \\0");
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             APPLICATION_ID, FORMAT_VERSION);
    database_run_script(database, stamp);
}

/* Another run may have got the lock first, so the state is looked at again under it. */
void format_create(Database *database) {
    database_run_script(database, "BEGIN IMMEDIATE");
    if (is_blank(database)) {
        database_run_script(database, format1_tables);
        for (int64_t freedom = 1; freedom <= STUDENT_T_ROWS; freedom++)
            database_execute(database, "INSERT INTO student_t VALUES (?, ?)", "id", freedom,
                             gsl_cdf_tdist_Pinv(0.975, (double)freedom));
    }
    if (version_of(database) < FORMAT_VERSION)
        migrate_from_format1(database);
    database_run_script(database, "COMMIT");
}

void format_copy_views(Database *database) {
    run_with(database, views, "^CREATE VIEW", "CREATE TEMP VIEW IF NOT EXISTS");
}

bool format_prepare(Database *database, DatabaseMode mode, GError **error) {
    if (mode == DATABASE_WRITE && is_blank(database))
        format_create(database);
    int64_t owner = database_integer(database, "PRAGMA application_id", "");
    int64_t version = version_of(database);
    if (!database_check(database, error))
        return false;
    if (owner != APPLICATION_ID)
        return fail_input(error, "%s: this is not a psdlab results database",
                          database_path(database));
    if (version < 1 || version > FORMAT_VERSION)
        return fail_input(error,
                          "%s: the database has format %d, and this psdlab reads formats 1 to %d",
                          database_path(database), (int)version, FORMAT_VERSION);
    if (version < FORMAT_VERSION && mode == DATABASE_WRITE) {
        format_create(database);
    } else if (version < FORMAT_VERSION) {
        run_with(database, format2_tables, "^CREATE TABLE", "CREATE TEMP TABLE");
        format_copy_views(database);
    }
    return database_check(database, error);
}
