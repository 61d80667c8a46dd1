#include "data/label_file.h"

#include "common/text.h"
#include "data/records.h"

struct LabelFile {
    Input *array; /* or else: */
    Lines *lines;
    Records *records;
    size_t width; /* 2 if pandas or R has written the row numbers first */
    NumberText number;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LabelFile, label_file_free)

void label_file_free(LabelFile *file) {
    g_clear_pointer(&file->array, input_free);
    g_clear_pointer(&file->records, records_free);
    g_clear_pointer(&file->lines, lines_free);
    g_free(file);
}

const char *label_file_name(const LabelFile *file) {
    return file->lines->name;
}

static bool open_array(LabelFile *file, const DataSource *source, size_t *count, GError **error) {
    static const ReadOptions defaults;
    if (!(file->array = input_open(source, 0, &defaults, error)))
        return false;
    size_t width = file->array->dataset->schema.width;
    *count = file->array->declared_rows;
    return width == 1 ||
           fail_input(error, "%s: it has %zu values in a row, but a row takes one label",
                      file->lines->name, width);
}

/* A header shows as one line too many, if that line could be one. */
static bool open_text(LabelFile *file, size_t rows, size_t *count, GError **error) {
    g_autoptr(Records) records = records_new(file->lines, ',');
    g_autofree char *first = NULL;
    bool recurs = false;
    for (const Record *record; (record = records_next(records)); ++*count) {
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
    file->records = records_new(file->lines, ',');
    if (first &&
        (file->width == 2 || (field_kind(first) == FIELD_WORD && !recurs && *count > rows))) {
        records_next(file->records);
        --*count;
    }
    return true;
}

LabelFile *label_file_open(const DataSource *source, size_t rows, const char *data,
                           GError **error) {
    g_autoptr(LabelFile) file = g_new0(LabelFile, 1);
    Lines *lines = file->lines = data_source_lines(source, 0, error);
    size_t count = 0;
    if (!lines || !(npy_format.recognise(lines) || idx_format.recognise(lines)
                        ? open_array(file, source, &count, error)
                        : open_text(file, rows, &count, error)))
        return NULL;
    if (count == rows)
        return g_steal_pointer(&file);
    fail_input(error, "%s has %zu labels, but %s has %zu rows", lines->name, count, data, rows);
    return NULL;
}

static bool next_in_array(LabelFile *file, Row *row) {
    Row own;
    if (!file->array->format->next(file->array, &own))
        return false;
    if (own.numbers)
        file->number = number_exact(own.numbers[0]);
    row->label = own.numbers ? file->number.text : own.fields[0];
    row->label_line = own.line;
    return true;
}

static bool next_in_text(LabelFile *file, Row *row) {
    const Record *record = records_next(file->records);
    if (!record || record->width < file->width)
        return false;
    row->label = record->fields[file->width - 1];
    row->label_line = record->line;
    return true;
}

bool label_file_next(LabelFile *file, Row *row, GError **error) {
    Lines *lines = file->array ? file->array->lines : file->lines;
    if (!(file->array ? next_in_array(file, row) : next_in_text(file, row)))
        lines_fail(lines, lines->number + 1, "the labels end before the rows do");
    return lines_check(lines, error);
}
