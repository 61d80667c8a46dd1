#include "data/formats/label_file.h"

#include "data/formats/input.h"
#include "io/field.h"

struct LabelFile {
    ReadOptions options;
    Input *array; /* or else: */
    Lines *lines;
    Records *records;
    size_t width; /* 2 if pandas or R has written the row numbers first */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LabelFile, label_file_free)

void label_file_free(LabelFile *file) {
    g_clear_pointer(&file->array, input_free);
    g_clear_pointer(&file->records, records_free);
    g_clear_pointer(&file->lines, lines_free);
    g_free(file);
}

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

static bool open_array(LabelFile *file, DataFile labels, size_t *count, GError **error) {
    if (!(file->array = input_open(labels, &file->options, error)))
        return false;
    Schema *schema = &file->array->dataset->schema;
    schema->columns[0].role = COLUMN_LABEL;
    *count = file->array->declared_rows;
    return schema->width == 1 ||
           fail_input(error, "%s: it has %zu values in a row, but a row takes one label",
                      file->lines->name, schema->width);
}

/* A header shows as one line too many, if that line could be one. */
static bool open_text(LabelFile *file, size_t rows, size_t *count, GError **error) {
    file->records = records_new(file->lines, ',');
    g_autofree char *first = NULL;
    bool recurs = false;
    for (const Record *record; (record = records_next(file->records)); ++*count) {
        if (!first)
            file->width = record->width == 2 && !*record->fields[0] ? 2 : 1;
        if (!record_fits(record, file->width))
            lines_fail(file->lines, record->line,
                       "%zu fields, but a file of labels has one on each line", record->width);
        else if (first)
            recurs |= g_str_equal(first, record->fields[file->width - 1]);
        else
            first = g_strdup(record->fields[file->width - 1]);
    }
    if (!lines_check(file->lines, error))
        return false;
    lines_rewind(file->lines);
    if (first &&
        (file->width == 2 || (field_kind(first) == FIELD_WORD && !recurs && *count > rows))) {
        records_next(file->records);
        --*count;
    }
    return true;
}

LabelFile *label_file_open(DataFile labels, DataFile data, const ReadOptions *options,
                           GError **error) {
    g_autoptr(LabelFile) file = g_new0(LabelFile, 1);
    size_t rows = 0, count = 0;
    if (!count_rows(data, options, &rows, error) ||
        !(file->lines = lines_open(labels, options->encoding, error)) ||
        !(npy_format.recognise(file->lines) || idx_format.recognise(file->lines)
              ? open_array(file, labels, &count, error)
              : open_text(file, rows, &count, error)))
        return NULL;
    if (count == rows)
        return g_steal_pointer(&file);
    fail_input(error, "%s has %zu labels, but %s has %zu rows%s", file->lines->name, count,
               data_file_name(data), rows,
               count > rows && !file->array ? "; it may have a header, but no title" : "");
    return NULL;
}

bool label_file_next(LabelFile *file, Row *row, GError **error) {
    Lines *lines = file->array ? file->array->lines : file->lines;
    Row own = {0};
    const Record *record = file->array ? NULL : records_next(file->records);
    if (record && record->width >= file->width) {
        row->label = record->fields[file->width - 1];
        row->label_quoted = record->quoted && record->quoted[file->width - 1];
        row->label_line = record->line;
    } else if (file->array && file->array->format->next(file->array, &own, NULL)) {
        row->label = own.fields[0];
        row->label_line = own.line;
    } else {
        lines_fail(lines, lines->number + 1, "the labels end before the rows do");
    }
    return lines_check(lines, error);
}
