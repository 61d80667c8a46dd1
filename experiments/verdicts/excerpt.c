#include "verdicts/excerpt.h"

#include "verdicts/metrics.h"

#include <math.h>

struct Excerpt {
    Database *source, *copy;
    sqlite3_stmt *query;
    bool reads_curves;
    int failure; /* SQLite's code for a run of the query that failed, or 0 */
};

/* A share stays one when it is replaced. */
#define SHOWN_VALUE                                                                                \
    " (SELECT iif(is_replaced, iif(metric = '" SHARE_METRIC "', max(0, min(1, replacement)),"      \
    "  replacement), value) FROM shown WHERE shown.trial = kept.trial) AS value"

/* Views take the place of three tables, so that a change of values rewrites no rows. */
static const char schema[] =
    "DROP TABLE slots; DROP TABLE measurements; DROP TABLE curve_points;"
    "CREATE TABLE shown (cell INTEGER PRIMARY KEY, repeat INTEGER, trial TEXT UNIQUE,"
    " is_hidden INTEGER DEFAULT 0, is_replaced INTEGER DEFAULT 0, replacement REAL);"
    "CREATE TABLE kept_measurements (trial TEXT, metric TEXT, value REAL,"
    " PRIMARY KEY (trial, metric)) WITHOUT ROWID;"
    "CREATE TABLE kept_points (trial TEXT, metric TEXT, step INTEGER, seconds REAL, value REAL,"
    " PRIMARY KEY (trial, metric, step)) WITHOUT ROWID;"
    "CREATE VIEW slots AS SELECT cell, repeat, trial FROM shown WHERE NOT is_hidden;"
    "CREATE VIEW measurements AS SELECT trial, metric," SHOWN_VALUE
    " FROM kept_measurements AS kept;"
    "CREATE VIEW curve_points AS SELECT trial, metric, step, seconds," SHOWN_VALUE
    " FROM kept_points AS kept;"
    "BEGIN";

static void copy_rows(Excerpt *excerpt, const char *sql, sqlite3_stmt *rows) {
    while (database_next(excerpt->source, rows))
        database_copy_row(excerpt->copy, sql, rows);
}

static void copy_run(Excerpt *excerpt, const char *experiment) {
    copy_rows(excerpt,
              "INSERT INTO runs (id, experiment, kind, plan, started, config_path, config_text,"
              " overrides, source_version, compiler, blas, cpu)"
              " VALUES (?, ?, ?, ?, '', '', '', '[]', '', '', '', '')",
              database_query(excerpt->source,
                             "SELECT id, experiment, kind, plan FROM latest_runs"
                             " WHERE experiment = ?",
                             "s", experiment));
    copy_rows(excerpt, "INSERT INTO section_keys VALUES (?, ?, ?, ?, ?)",
              database_query(excerpt->source,
                             "SELECT k.* FROM latest_runs JOIN section_keys AS k ON run = id"
                             " WHERE experiment = ? AND type = 'published' ORDER BY k.rowid",
                             "s", experiment));
}

static int note_reading(void *pointer, int action, const char *table,
                        G_GNUC_UNUSED const char *column, G_GNUC_UNUSED const char *schema_name,
                        G_GNUC_UNUSED const char *view) {
    Excerpt *excerpt = pointer;
    excerpt->reads_curves |= action == SQLITE_READ && g_str_equal(table, "kept_points");
    return SQLITE_OK;
}

static void bind(sqlite3_stmt *query, const char *name, const char *text) {
    sqlite3_bind_text(query, sqlite3_bind_parameter_index(query, name), g_strdup(text), -1, g_free);
}

Excerpt *excerpt_new(Database *source, const char *experiment, const char *dataset, const char *sql,
                     GError **error) {
    g_autoptr(Excerpt) excerpt = g_new(Excerpt, 1);
    *excerpt = (Excerpt){.source = source, .copy = database_open_scratch()};
    database_run_script(excerpt->copy, schema);
    copy_run(excerpt, experiment);
    /* Curves are long, so they are copied only for a query that reads them. */
    sqlite3_set_authorizer(database_handle(excerpt->copy), note_reading, excerpt);
    if (!(excerpt->query = database_prepare_reading(excerpt->copy, sql, error)))
        return NULL;
    bind(excerpt->query, ":experiment", experiment);
    bind(excerpt->query, ":dataset", dataset);
    return g_steal_pointer(&excerpt);
}

void excerpt_free(Excerpt *excerpt) {
    sqlite3_finalize(excerpt->query);
    database_close(excerpt->copy);
    g_free(excerpt);
}

/* Gives `cell` the records of that repeat of `donor`, under the name `trial`. */
static void add_trial(Excerpt *excerpt, const StoredCell *cell, const char *trial,
                      const StoredCell *donor, int64_t repeat) {
    static const char measurements[] =
        "SELECT ?1, metric, value FROM slots CROSS JOIN measurements USING (trial)"
        " WHERE cell = ?2 AND repeat = ?3";
    static const char points[] =
        "SELECT ?1, metric, step, seconds, value FROM slots CROSS JOIN curve_points USING (trial)"
        " WHERE cell = ?2 AND (repeat = ?3 OR repeat = 1 AND metric GLOB '" BOUND_CURVES "')"
        " AND repeat IN (1, ?3)";
    Database *source = excerpt->source;
    database_execute(excerpt->copy, "INSERT INTO shown (cell, repeat, trial) VALUES (?, ?, ?)",
                     "iis", cell->id, repeat, trial);
    copy_rows(excerpt, "INSERT INTO cells VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
              database_query(source, "SELECT * FROM cells WHERE id = ?", "i", cell->id));
    copy_rows(excerpt, "INSERT INTO trials SELECT ?, id, ?, ? FROM runs",
              database_query(source,
                             "SELECT ?, status, message FROM slots CROSS JOIN trials ON id = trial"
                             " WHERE cell = ? AND repeat = ?",
                             "sii", trial, donor->id, repeat));
    copy_rows(excerpt, "INSERT INTO kept_measurements VALUES (?, ?, ?)",
              database_query(source, measurements, "sii", trial, donor->id, repeat));
    if (excerpt->reads_curves)
        copy_rows(excerpt, "REPLACE INTO kept_points VALUES (?, ?, ?, ?, ?)",
                  database_query(source, points, "sii", trial, donor->id, repeat));
}

/* Two cells with the same settings share their trials, and must still be told apart here. */
static char *trial_name(const StoredCell *cell, int64_t repeat) {
    return g_strdup_printf("%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT, cell->id, repeat);
}

void excerpt_load(Excerpt *excerpt, const GPtrArray *cells, size_t repeat) {
    static const char *const clearing[] = {"DELETE FROM shown", "DELETE FROM cells",
                                           "DELETE FROM trials", "DELETE FROM kept_measurements",
                                           "DELETE FROM kept_points"};
    for (size_t i = 0; i < G_N_ELEMENTS(clearing); i++)
        database_execute(excerpt->copy, clearing[i], "");
    for (guint c = 0; c < cells->len; c++) {
        g_autofree char *trial = trial_name(cells->pdata[c], (int64_t)repeat);
        add_trial(excerpt, cells->pdata[c], trial, cells->pdata[c], (int64_t)repeat);
    }
}

void excerpt_add_copy(Excerpt *excerpt, const StoredCell *cell, const StoredCell *loaded) {
    int64_t repeat = database_integer(excerpt->copy, "SELECT repeat FROM shown LIMIT 1", "");
    g_autofree char *trial = trial_name(cell, repeat);
    add_trial(excerpt, cell, trial, loaded, repeat);
}

static void set_replacement(Excerpt *excerpt, const StoredCell *cell, bool is_replaced,
                            double value) {
    database_execute(excerpt->copy,
                     "UPDATE shown SET is_replaced = ?, replacement = ? WHERE cell BETWEEN ? AND ?",
                     "idii", (int64_t)is_replaced, value, cell ? cell->id : G_MININT64,
                     cell ? cell->id : G_MAXINT64);
}

void excerpt_replace(Excerpt *excerpt, const StoredCell *cell, double value) {
    set_replacement(excerpt, cell, true, value);
}

void excerpt_restore(Excerpt *excerpt, const StoredCell *cell) {
    set_replacement(excerpt, cell, false, NAN);
}

void excerpt_set_hidden(Excerpt *excerpt, const StoredCell *cell, bool is_hidden) {
    database_execute(excerpt->copy, "UPDATE shown SET is_hidden = ? WHERE cell = ?", "ii",
                     (int64_t)is_hidden, cell->id);
}

void excerpt_show_fold(Excerpt *excerpt, size_t fold) {
    static const char scores[] =
        "SELECT value, ?, metric FROM slots CROSS JOIN fold_scores USING (trial)"
        " WHERE cell = ? AND repeat = ? AND fold = ?";
    for (sqlite3_stmt *row =
             database_query(excerpt->copy, "SELECT trial, cell, repeat FROM shown", "");
         database_next(excerpt->copy, row);)
        copy_rows(excerpt, "UPDATE kept_measurements SET value = ? WHERE trial = ? AND metric = ?",
                  database_query(excerpt->source, scores, "siii", column_text(row, 0),
                                 (int64_t)sqlite3_column_int64(row, 1),
                                 (int64_t)sqlite3_column_int64(row, 2), (int64_t)fold));
}

static int rising(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

GArray *excerpt_numbers(Excerpt *excerpt, guint *others) {
    GArray *numbers = g_array_new(false, false, sizeof(double));
    guint rows = 0;
    int code = 0;
    for (; (code = sqlite3_step(excerpt->query)) == SQLITE_ROW; rows++) {
        int type = sqlite3_column_type(excerpt->query, 0);
        if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
            g_array_append_vals(numbers, &(double){sqlite3_column_double(excerpt->query, 0)}, 1);
    }
    sqlite3_reset(excerpt->query);
    if (code != SQLITE_DONE)
        excerpt->failure = code;
    if (others)
        *others = rows - numbers->len;
    g_array_sort(numbers, rising);
    return numbers;
}

bool excerpt_check(Excerpt *excerpt, GError **error) {
    return database_check(excerpt->copy, error) &&
           (!excerpt->failure ||
            fail_input(error, "bad query: %s", sqlite3_errstr(excerpt->failure)));
}
