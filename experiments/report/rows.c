#include "report/rows.h"

#include "common/csv_write.h"
#include "common/text.h"
#include "common/text_table.h"

#include <math.h>

bool row_format_parse(const char *name, RowFormat *format, GError **error) {
    static const char *const names[] = {"table", "csv", "json"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0) {
            *format = (RowFormat)i;
            return true;
        }
    return fail_input(error, "unknown format '%s'; the formats are table, csv and json", name);
}

static void append_value(GString *out, sqlite3_stmt *row, int column, RowFormat format) {
    int type = sqlite3_column_type(row, column);
    double number = column_number(row, column);
    g_autofree char *text =
        type == SQLITE_FLOAT ? NULL : g_utf8_make_valid(column_text(row, column), -1);
    if (type == SQLITE_NULL)
        g_string_append(out, format == ROWS_JSON ? "null" : "");
    else if (type == SQLITE_FLOAT && format == ROWS_JSON && isinf(number))
        g_string_append(out, number > 0 ? "1e999" : "-1e999");
    else if (type == SQLITE_FLOAT)
        g_string_append(
            out, (format == ROWS_TABLE ? number_rounded(number, 6) : number_exact(number)).text);
    else if (type == SQLITE_INTEGER || format == ROWS_TABLE)
        g_string_append(out, text);
    else if (format == ROWS_CSV)
        csv_append_text(out, text);
    else
        json_append_string(out, text);
}

static void write_table(GString *out, Database *database, sqlite3_stmt *row, TextTable *table) {
    for (int c = 0; c < sqlite3_column_count(row); c++)
        text_table_add(table, "%s", sqlite3_column_name(row, c));
    text_table_end_row(table);
    while (database_next(database, row))
        for (int c = 0; c < sqlite3_column_count(row); c++) {
            append_value(out, row, c, ROWS_TABLE);
            text_table_add(table, "%s", out->str);
            g_string_truncate(out, 0);
        }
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

bool rows_print(Database *database, const char *sql, RowFormat format, FILE *stream,
                GError **error) {
    g_autoptr(sqlite3_stmt) statement = database_prepare_reading(database, sql, error);
    if (!statement)
        return false;
    /* All is read before any is printed, so that a pager never holds the database's lock. */
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(TextTable) table = text_table_new();
    if (format == ROWS_TABLE)
        write_table(out, database, statement, table);
    else if (format == ROWS_CSV)
        write_csv(out, database, statement);
    else
        write_json(out, database, statement);
    if (!database_check(database, error))
        return false;
    text_table_print(table, stream);
    fwrite(out->str, 1, out->len, stream);
    return true;
}
