#include "data/formats/label_file.h"

#include "data/formats/input.h"
#include "text/field.h"

/* Rows of separators alone count unless they come last. */
static bool count_rows(DataFile data, const ReadOptions *options, size_t *rows, GError **error) {
    g_autoptr(Input) input = input_open(data, options, error);
    if (!input)
        return false;
    input->sparse &= !input->dataset->schema.width;
    *rows = input->declared_rows;
    Entries entries = {0};
    Row row;
    for (size_t count = 1; !input->declared_rows && input->format->next(input, &row, &entries);
         count++, entries.count = 0)
        *rows = row.is_blank ? *rows : count;
    g_free(entries.indices);
    g_free(entries.values);
    return lines_check(input->lines, error);
}

static bool open_array(Input *input, GError **error) {
    if (!input->format->open(input, error))
        return false;
    Schema *schema = &input->dataset->schema;
    schema->columns[0].role = COLUMN_LABEL;
    return schema->width == 1 ||
           fail_input(error, "%s: it has %zu values in a row, but a row takes one label",
                      input->lines->name, schema->width);
}

/* Text is a table of one column, or of two if pandas or R has written the row numbers first. A
 * header shows as one line too many, if that line could be one. */
static bool open_text(Input *input, size_t rows, GError **error) {
    Sample *sample = input->sample = g_new0(Sample, 1);
    sample->separator = ',';
    g_autoptr(Records) records = records_new(input->lines, sample->separator);
    const Record *record = records_next(records);
    size_t width = sample->width = record && record->width == 2 && !*record->fields[0] ? 2 : 1;
    size_t first_line = record ? record->line : 0, count = 0, like_first = 0;
    g_autofree char *first = g_strdup(record ? record->fields[width - 1] : "");
    for (; record && record_fits(record, width); record = records_next(records), count++)
        like_first += g_str_equal(first, record->fields[width - 1]);
    if (record)
        lines_fail(input->lines, record->line,
                   "%zu fields, but a file of labels has one on each line", record->width);
    if (!lines_check(input->lines, error))
        return false;
    lines_rewind(input->lines);
    bool has_header =
        width == 2 || (field_kind(first) == FIELD_WORD && like_first == 1 && count > rows);
    input->first_line = first_line + has_header;
    input->declared_rows = count - has_header;
    return true;
}

Input *label_file_open(DataFile labels, DataFile data, const ReadOptions *options, GError **error) {
    static const ReadOptions defaults;
    g_autoptr(Input) input = g_new(Input, 1);
    *input = (Input){.options = &defaults, .dataset = dataset_new()};
    size_t rows = 0;
    if (!count_rows(data, options, &rows, error) ||
        !(input->lines = lines_open(labels, options->encoding, error)))
        return NULL;
    input->format = npy_format.recognise(input->lines)   ? &npy_format
                    : idx_format.recognise(input->lines) ? &idx_format
                                                         : &delimited_format;
    bool is_text = input->format == &delimited_format;
    if (!(is_text ? open_text(input, rows, error) : open_array(input, error)))
        return NULL;
    if (input->declared_rows == rows)
        return g_steal_pointer(&input);
    fail_input(error, "%s has %zu labels, but %s has %zu rows%s", input->lines->name,
               input->declared_rows, data_file_name(data), rows,
               input->declared_rows > rows && is_text ? "; it may have a header, but no title"
                                                      : "");
    return NULL;
}

bool label_file_next(Input *labels, Row *row, GError **error) {
    Row own;
    if (!labels->format->next(labels, &own, NULL)) {
        lines_fail(labels->lines, labels->lines->number + 1, "the labels end before the rows do");
        return lines_check(labels->lines, error);
    }
    size_t last = labels->sample && !own.is_blank ? labels->sample->width - 1 : 0;
    row->label = own.fields[last];
    row->label_quoted = own.quoted && own.quoted[last];
    row->label_line = own.line;
    return true;
}
