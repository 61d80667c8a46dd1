#include "common/text_table.h"

#include "base/text.h"

#include <string.h>

struct TextTable {
    GPtrArray *cells; /* row by row */
    GStringChunk *texts;
    guint columns;
};

TextTable *text_table_new(void) {
    TextTable *table = g_new0(TextTable, 1);
    table->cells = g_ptr_array_new();
    table->texts = g_string_chunk_new(4096);
    return table;
}

void text_table_free(TextTable *table) {
    g_ptr_array_unref(table->cells);
    g_string_chunk_free(table->texts);
    g_free(table);
}

void text_table_put(TextTable *table, const char *text) {
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    char *cell = g_string_chunk_insert(table->texts, mended ? mended : text);
    /* Control characters would break the row, or drive the terminal. */
    for (char *c = cell; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    g_ptr_array_add(table->cells, cell);
}

void text_table_add(TextTable *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_table_put(table, text);
}

void text_table_end_row(TextTable *table) {
    if (table->columns == 0)
        table->columns = table->cells->len;
}

static int width_of(const char *text) {
    int width = 0;
    for (; g_ascii_isprint(*text); text++)
        width++;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
    }
    return width;
}

guint text_table_rows(const TextTable *table) {
    return table->columns ? table->cells->len / table->columns - 1 : 0;
}

guint text_table_columns(const TextTable *table) {
    return table->columns;
}

const char *text_table_cell(const TextTable *table, guint row, guint column) {
    return table->cells->pdata[row * table->columns + column];
}

bool text_table_is_numeric(const TextTable *table, guint column) {
    for (guint row = 1; row <= text_table_rows(table); row++) {
        const char *cell = text_table_cell(table, row, column);
        if (*cell && !number_parse(cell, &(double){0}))
            return false;
    }
    return true;
}

typedef struct {
    int width;
    bool numeric;
} Column;

static void append_spaces(GString *out, int count) {
    size_t start = out->len;
    memset(g_string_set_size(out, start + (size_t)count)->str + start, ' ', (size_t)count);
}

static void append_row(GString *out, char *const *cells, const Column *columns, guint count) {
    size_t start = out->len;
    for (guint c = 0; c < count; c++) {
        int padding = columns[c].width - width_of(cells[c]);
        int before = columns[c].numeric ? padding : 0;
        append_spaces(out, before);
        append_spaces(g_string_append(out, cells[c]), padding - before + 2);
    }
    size_t length = strlen(g_strchomp(out->str + start));
    g_string_truncate(out, start + length);
    g_string_append_c(out, '\n');
}

char *text_table_aligned(const TextTable *table) {
    guint count = table->columns;
    if (count == 0)
        return g_strdup("");
    char *const *cells = (char *const *)table->cells->pdata;
    g_autofree Column *columns = g_new0(Column, count);
    for (guint i = 0; i < table->cells->len; i++)
        columns[i % count].width = MAX(columns[i % count].width, width_of(cells[i]));
    g_auto(GStrv) rules = g_new0(char *, count + 1);
    for (guint c = 0; c < count; c++) {
        columns[c].numeric = text_table_is_numeric(table, c);
        rules[c] = g_strnfill((gsize)columns[c].width, '-');
    }
    GString *out = g_string_new(NULL);
    append_row(out, cells, columns, count);
    append_row(out, rules, columns, count);
    for (guint i = count; i + count <= table->cells->len; i += count)
        append_row(out, cells + i, columns, count);
    return g_string_free(out, false);
}

void text_table_print(const TextTable *table, FILE *stream) {
    g_autofree char *text = text_table_aligned(table);
    fputs(text, stream);
}

TextTable *text_table_with(const char *const *header) {
    TextTable *table = text_table_new();
    for (; *header; header++)
        text_table_put(table, *header);
    text_table_end_row(table);
    return table;
}
