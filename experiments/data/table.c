/* Delimited text: fields with commas, semicolons, tabs, bars or spaces between them. */
#include "data/header.h"
#include "data/input.h"

static const char *format_name(char delimiter) {
    switch (delimiter) {
    case ',':
        return "comma-separated text";
    case ';':
        return "semicolon-separated text";
    case '\t':
        return "tab-separated text";
    case '|':
        return "bar-separated text";
    default:
        return "space-separated text";
    }
}

typedef struct {
    Records *records;
    size_t first_line, width;
} Table;

static bool open_table(Input *input, GError **error) {
    Lines *lines = input->lines;
    g_autoptr(Sample) sample = sample_take(lines, input->options->known, error);
    size_t first_line =
        sample ? header_read(sample, input->options, input->dataset, lines->name, error) : 0;
    if (!first_line)
        return false;
    input->dataset->schema.format = format_name(sample->delimiter);
    input->prefers_decimal_commas = sample->delimiter == ';';
    Table table = {records_new(lines, sample->delimiter), first_line, sample->width};
    input->state = g_memdup2(&table, sizeof table);
    return true;
}

static bool next_row(Input *input, Row *row) {
    const Table *table = input->state;
    const Record *record = records_next(table->records);
    while (record && record->line < table->first_line)
        record = records_next(table->records);
    if (!record)
        return false;
    *row = (Row){.line = record->line, .fields = record->fields, .padded = true};
    return record_fits(record, table->width) ||
           lines_fail(input->lines, record->line,
                      "the row that starts '%s' has %zu field%s, but the table has %zu columns",
                      excerpt(record->fields[0]).text, record->width, record->width > 1 ? "s" : "",
                      table->width);
}

static bool set_row_aside(Input *input, Lines *piece, size_t *entries G_GNUC_UNUSED) {
    return records_set_aside(((Table *)input->state)->records, piece);
}

static void *open_piece(const void *state, Lines *piece) {
    Table *table = g_memdup2(state, sizeof *table);
    table->records = records_of_piece(table->records, piece);
    return table;
}

static void close_table(void *state) {
    records_free(((Table *)state)->records);
    g_free(state);
}

const Format table_format = {.open = open_table,
                             .next = next_row,
                             .close = close_table,
                             .set_aside = set_row_aside,
                             .open_piece = open_piece};
