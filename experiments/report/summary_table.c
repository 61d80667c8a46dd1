#include "report/summary_table.h"

#include "base/text.h"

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
    text_table_put(table, text ? text : "");
}

static char *mean_and_sd(double mean, double sd) {
    if (sd > 0)
        return g_strdup_printf("%s ± %s", number_rounded(mean, 4).text,
                               number_rounded(sd, sd < 10 || sd > 1e4 ? 2 : 4).text);
    return g_strdup(isnan(mean) ? "-" : number_rounded(mean, 4).text);
}

/* "MEAN ± SD" by "CELL METRIC". Each metric that occurs is a key too. */
static GHashTable *read_means(Database *database, const char *experiment, int64_t most_rows) {
    static const char sql[] = "SELECT cell, metric, mean, sd FROM cell_summary WHERE cell = ?";
    GHashTable *means = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    sqlite3_stmt *cell = database_query(database, "SELECT id FROM " CELLS " ORDER BY id LIMIT ?2",
                                        "si", experiment, most_rows);
    while (database_next(database, cell))
        for (sqlite3_stmt *row =
                 database_query(database, sql, "i", (int64_t)sqlite3_column_int64(cell, 0));
             database_next(database, row);) {
            g_hash_table_insert(means,
                                g_strconcat(column_text(row, 0), " ", column_text(row, 1), NULL),
                                mean_and_sd(column_number(row, 2), column_number(row, 3)));
            g_hash_table_insert(means, g_strdup(column_text(row, 1)), NULL);
        }
    return means;
}

static void add_header(TextTable *table, const GPtrArray *keys, const GPtrArray *metrics) {
    text_table_add(table, "dataset");
    text_table_add(table, "method");
    for (guint k = 0; k < keys->len; k++)
        text_table_put(table, (char *)keys->pdata[k]);
    text_table_add(table, "n");
    text_table_add(table, "failed");
    for (guint m = 0; m < metrics->len; m++)
        text_table_put(table, (char *)metrics->pdata[m]);
    text_table_end_row(table);
}

TextTable *summary_table(Database *database, const char *experiment, const GPtrArray *metrics,
                         int64_t most_rows) {
    g_autoptr(GPtrArray) keys = varying_keys(database, experiment);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_autoptr(GHashTable) means = read_means(database, experiment, most_rows);
    for (guint m = 0; m < metrics->len; m++)
        if (g_hash_table_contains(means, metrics->pdata[m]))
            g_ptr_array_add(shown, metrics->pdata[m]);
    TextTable *table = text_table_new();
    add_header(table, keys, shown);
    sqlite3_stmt *row = database_query(
        database,
        "SELECT c.id, dataset || ifnull(' (stand-in for ' || (params ->> 'stands_in_for') || ')', "
        "''),"
        "       method, params, total(status = 'ok'), total(status <> 'ok')"
        " FROM (SELECT * FROM " CELLS " ORDER BY id LIMIT ?2) AS c"
        " JOIN slots ON cell = c.id LEFT JOIN trials ON trials.id = trial GROUP BY c.id",
        "si", experiment, most_rows);
    while (database_next(database, row)) {
        text_table_put(table, column_text(row, 1));
        text_table_put(table, column_text(row, 2));
        for (guint k = 0; k < keys->len; k++)
            add_param(table, database, column_text(row, 3), keys->pdata[k]);
        text_table_add(table, "%d", sqlite3_column_int(row, 4));
        text_table_add(table, "%d", sqlite3_column_int(row, 5));
        for (guint m = 0; m < shown->len; m++) {
            g_autofree char *key = g_strconcat(column_text(row, 0), " ", shown->pdata[m], NULL);
            const char *text = g_hash_table_lookup(means, key);
            text_table_put(table, text ? text : "-");
        }
    }
    return table;
}

bool summary_table_print(Database *database, const char *experiment, const GPtrArray *metrics,
                         FILE *stream, GError **error) {
    g_autoptr(TextTable) table = summary_table(database, experiment, metrics, MOST_ROWS);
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
