#include "report/summary_table.h"

#include "common/text.h"
#include "common/text_table.h"

#include <math.h>

enum { MOST_ROWS = 100 };

#define CELLS "cells WHERE plan = (SELECT plan FROM latest_runs WHERE experiment = ?1)"

/* The keys whose values differ within a method and a data set, or between methods of one
 * algorithm; the others would only repeat the config. */
static GPtrArray *varying_keys(Database *database, const char *experiment) {
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    sqlite3_stmt *row =
        database_query(database,
                       "SELECT key FROM (SELECT key, min(p.id) AS place"
                       "  FROM (SELECT * FROM " CELLS ") AS c, json_each(params) AS p"
                       "  GROUP BY key, dataset, algorithm HAVING min(value) <> max(value))"
                       " GROUP BY key ORDER BY min(place), key",
                       "s", experiment);
    while (database_next(database, row))
        g_ptr_array_add(keys, g_strdup(column_text(row, 0)));
    return keys;
}

static void add_param(TextTable *table, Database *database, const char *params, const char *key) {
    sqlite3_stmt *row = database_query(
        database, "SELECT value, type = 'text' FROM json_each(?) WHERE key = ?", "ss", params, key);
    g_autofree char *text = NULL;
    while (database_next(database, row))
        text = g_strdup(sqlite3_column_int(row, 1) ? column_text(row, 0)
                                                   : number_rounded(column_number(row, 0), 6).text);
    text_table_add(table, "%s", text ? text : "");
}

static void add_metric(TextTable *table, Database *database, int64_t cell, const char *metric) {
    sqlite3_stmt *row =
        database_query(database, "SELECT mean, sd FROM cell_summary WHERE cell = ? AND metric = ?",
                       "is", cell, metric);
    double mean = NAN, sd = NAN;
    while (database_next(database, row)) {
        mean = column_number(row, 0);
        sd = column_number(row, 1);
    }
    if (sd > 0)
        text_table_add(table, "%s ± %s", number_rounded(mean, 4).text,
                       number_rounded(sd, sd < 10 || sd > 1e4 ? 2 : 4).text);
    else
        text_table_add(table, "%s", isnan(mean) ? "-" : number_rounded(mean, 4).text);
}

static void add_header(TextTable *table, const GPtrArray *keys, const GPtrArray *metrics) {
    text_table_add(table, "dataset");
    text_table_add(table, "method");
    for (guint k = 0; k < keys->len; k++)
        text_table_add(table, "%s", (char *)keys->pdata[k]);
    text_table_add(table, "n");
    text_table_add(table, "failed");
    for (guint m = 0; m < metrics->len; m++)
        text_table_add(table, "%s", (char *)metrics->pdata[m]);
    text_table_end_row(table);
}

bool summary_table_print(Database *database, const char *experiment, const GPtrArray *metrics,
                         FILE *stream, GError **error) {
    g_autoptr(GPtrArray) keys = varying_keys(database, experiment);
    g_autoptr(TextTable) table = text_table_new();
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint m = 0; m < metrics->len; m++)
        if (database_integer(database,
                             "SELECT 1 FROM results WHERE experiment = ? AND metric = ? LIMIT 1",
                             "ss", experiment, metrics->pdata[m]))
            g_ptr_array_add(shown, metrics->pdata[m]);
    add_header(table, keys, shown);
    sqlite3_stmt *row = database_query(
        database,
        "SELECT c.id, dataset || ifnull(' (stand-in for ' || (params ->> 'stands_in_for') || ')', "
        "''),"
        "       method, params, total(status = 'ok'), total(status <> 'ok')"
        " FROM (SELECT * FROM " CELLS " ORDER BY id LIMIT ?2) AS c"
        " JOIN slots ON cell = c.id LEFT JOIN trials ON trials.id = trial GROUP BY c.id",
        "si", experiment, (int64_t)MOST_ROWS);
    while (database_next(database, row)) {
        text_table_add(table, "%s", column_text(row, 1));
        text_table_add(table, "%s", column_text(row, 2));
        for (guint k = 0; k < keys->len; k++)
            add_param(table, database, column_text(row, 3), keys->pdata[k]);
        text_table_add(table, "%d", sqlite3_column_int(row, 4));
        text_table_add(table, "%d", sqlite3_column_int(row, 5));
        for (guint m = 0; m < shown->len; m++)
            add_metric(table, database, sqlite3_column_int64(row, 0), shown->pdata[m]);
    }
    int64_t cells = database_integer(database, "SELECT count(*) FROM " CELLS, "s", experiment);
    if (!database_check(database, error))
        return false;
    if (cells == 0)
        return true;
    fprintf(stream, "\n%s (mean ± sd)\n", experiment);
    text_table_print(table, stream);
    if (cells > MOST_ROWS)
        fprintf(stream, "... and %ld more rows: psdlab query 'SELECT * FROM summary'\n",
                (long)(cells - MOST_ROWS));
    return true;
}
