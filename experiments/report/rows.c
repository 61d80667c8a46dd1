#include "report/rows.h"

#include "base/text.h"
#include "common/csv_write.h"
#include "report/table_markup.h"

#include <math.h>

bool row_format_parse(const char *name, RowFormat *format, GError **error) {
    static const char *const names[] = {"table", "csv", "json", "latex", "markdown"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0) {
            *format = (RowFormat)i;
            return true;
        }
    return fail_input(
        error, "unknown format '%s'; the formats are table, csv, json, latex and markdown", name);
}

static void append_number(GString *out, double number, RowFormat format) {
    if (format == ROWS_JSON && isinf(number))
        g_string_append(out, number > 0 ? "1e999" : "-1e999");
    else
        g_string_append(
            out, (format == ROWS_TABLE ? number_rounded(number, 6) : number_exact(number)).text);
}

static void append_text(GString *out, const char *text, RowFormat format) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (format == ROWS_CSV)
        csv_append_text(out, valid);
    else
        json_append_string(out, valid);
}

static void append_value(GString *out, sqlite3_stmt *row, int column, RowFormat format) {
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_NULL)
        g_string_append(out, format == ROWS_JSON ? "null" : "");
    else if (type == SQLITE_FLOAT)
        append_number(out, column_number(row, column), format);
    else if (type == SQLITE_INTEGER || format == ROWS_TABLE)
        g_string_append(out, column_text(row, column));
    else
        append_text(out, column_text(row, column), format);
}

static char *as_table(Database *database, sqlite3_stmt *row, RowFormat format) {
    g_autoptr(TextTable) table = text_table_new();
    g_autoptr(GString) value = g_string_new(NULL);
    for (int c = 0; c < sqlite3_column_count(row); c++)
        text_table_put(table, sqlite3_column_name(row, c));
    text_table_end_row(table);
    while (database_next(database, row))
        for (int c = 0; c < sqlite3_column_count(row); c++) {
            append_value(g_string_truncate(value, 0), row, c, ROWS_TABLE);
            text_table_put(table, value->str);
        }
    if (format == ROWS_TABLE)
        return text_table_aligned(table);
    return table_markup(table, format == ROWS_LATEX ? MARKUP_LATEX : MARKUP_MARKDOWN, G_MAXUINT);
}

static void write_csv(GString *out, Database *database, sqlite3_stmt *row) {
    int columns = sqlite3_column_count(row);
    for (int c = 0; c < columns; c++) {
        csv_append_text(out, sqlite3_column_name(row, c));
        g_string_append_c(out, c + 1 < columns ? ',' : '\n');
    }
    while (database_next(database, row))
        for (int c = 0; c < columns; c++) {
            append_value(out, row, c, ROWS_CSV);
            g_string_append_c(out, c + 1 < columns ? ',' : '\n');
        }
}

static void write_json(GString *out, Database *database, sqlite3_stmt *row) {
    g_string_append_c(out, '[');
    while (database_next(database, row)) {
        g_string_append(out, out->len > 1 ? ",\n{" : "{");
        for (int c = 0; c < sqlite3_column_count(row); c++) {
            g_string_append(out, c ? "," : "");
            json_append_string(out, sqlite3_column_name(row, c));
            g_string_append_c(out, ':');
            append_value(out, row, c, ROWS_JSON);
        }
        g_string_append_c(out, '}');
    }
    g_string_append(out, "]\n");
}

char *rows_text(Database *database, const char *sql, RowFormat format, GError **error) {
    g_autoptr(sqlite3_stmt) statement = database_prepare_reading(database, sql, error);
    if (!statement)
        return NULL;
    g_autofree char *text = NULL;
    if (format == ROWS_CSV || format == ROWS_JSON) {
        GString *out = g_string_new(NULL);
        (format == ROWS_CSV ? write_csv : write_json)(out, database, statement);
        text = g_string_free(out, false);
    } else {
        text = as_table(database, statement, format);
    }
    return database_check(database, error) ? g_steal_pointer(&text) : NULL;
}

/* All is read before any is printed, so that a pager never holds the database's lock. */
bool rows_print(Database *database, const char *sql, RowFormat format, FILE *stream,
                GError **error) {
    g_autofree char *text = rows_text(database, sql, format, error);
    if (text)
        fputs(text, stream);
    return text != NULL;
}
