/* Delimited text: fields with commas, semicolons, tabs, bars or spaces between them. */
#include "data/formats/header.h"
#include "text/field.h"

static bool open_delimited(Input *input, GError **error) {
    input->sample = sample_take(input->lines, input->options, error);
    if (!input->sample || !header_read(input, error))
        return false;
    input->dataset->schema.format = input->sample->format;
    return true;
}

/* A header of numbers could also be a row of data. */
static bool repeats_header(const Input *input, const Record *record) {
    const Column *columns = input->dataset->schema.columns;
    bool has_word = false;
    if (!schema_has_names(&input->dataset->schema))
        return false;
    for (size_t j = 0; j < input->sample->width; j++) {
        if (j >= record->width || !g_str_equal(record->fields[j], columns[j].name))
            return false;
        has_word |= field_kind(columns[j].name) == FIELD_WORD;
    }
    return has_word && g_strcmp0(input->options->skip, "none") != 0;
}

static bool next_row(Input *input, Row *row, Entries *entries G_GNUC_UNUSED) {
    size_t width = input->sample->width;
    if (!input->state)
        input->state = records_new(input->lines, input->sample->separator);
    const Record *record = records_next(input->state);
    while (record && record->line < input->first_line)
        record = records_next(input->state);
    if (!record)
        return false;
    if (repeats_header(input, record))
        return lines_fail(input->lines, record->line,
                          "this row repeats the header; give --skip %zu to pass over it, --skip "
                          "none if it is data, or --header no if both are",
                          record->line);
    *row = (Row){.line = record->line,
                 .fields = record->fields,
                 .quoted = record->quoted,
                 .padded = true,
                 .is_blank = record_fits(record, 0)};
    return row->is_blank || record_fits(record, width) ||
           lines_fail(input->lines, record->line,
                      "the row that starts '%s' has %zu field%s, but the table has %zu columns; "
                      "mend it, or give --skip %zu",
                      excerpt(record->fields[0]).text, record->width, record->width > 1 ? "s" : "",
                      width, record->line);
}

static bool set_row_aside(Input *input, Lines *piece, size_t *entries G_GNUC_UNUSED) {
    return records_set_aside(input->lines, input->sample->separator, piece);
}

const Format delimited_format = {.open = open_delimited,
                                 .next = next_row,
                                 .close = (void (*)(void *))records_free,
                                 .set_aside = set_row_aside};
