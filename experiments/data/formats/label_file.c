#include "data/formats/label_file.h"

#include "base/text.h"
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

typedef enum { FIRST_IS_LABEL, FIRST_IS_ODD, FIRST_IS_HEADER } FirstLine;

/* `counts` has how often each text occurs in the `lines`. A name is a word above numbers, or a
 * usual one. Another text may be one if it occurs once where nearly all others recur. */
static FirstLine judge_first_line(const char *first, GHashTable *counts, size_t lines) {
    enum { LINES_PER_RARE_LABEL = 20 };
    size_t rare = 0, words = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (void *text, *count; g_hash_table_iter_next(&each, &text, &count);) {
        rare += GPOINTER_TO_SIZE(count) == 1;
        words += field_kind(text) == FIELD_WORD;
    }
    bool is_word = field_kind(first) == FIELD_WORD;
    if (GPOINTER_TO_SIZE(g_hash_table_lookup(counts, first)) != 1)
        return FIRST_IS_LABEL;
    if (is_word && (words == 1 || is_usual_label_name(first)))
        return FIRST_IS_HEADER;
    return (is_word || g_str_equal(first, "0")) && LINES_PER_RARE_LABEL * (rare - 1) < lines
               ? FIRST_IS_ODD
               : FIRST_IS_LABEL;
}

/* Text is a table of one column, or of two if pandas or R has written the row numbers first. Its
 * first line is a header or a label only if both its text and the count of `rows` say so. */
static bool open_text(Input *input, size_t rows, const char *header, Dataset *notes,
                      GError **error) {
    Sample *sample = input->sample = g_new0(Sample, 1);
    sample->separator = ',';
    g_autoptr(Records) records = records_new(input->lines, sample->separator);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Record *record = records_next(records);
    size_t width = sample->width = record && record->width == 2 && !*record->fields[0] ? 2 : 1;
    size_t first_line = record ? record->line : 0, count = 0;
    g_autofree char *first = g_strdup(record ? record->fields[width - 1] : "");
    for (; record && record_fits(record, width); record = records_next(records), count++) {
        const char *text = record->fields[width - 1];
        size_t seen = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, text));
        g_hash_table_insert(counts, g_strdup(text), GSIZE_TO_POINTER(seen + 1));
    }
    if (record)
        lines_fail(input->lines, record->line,
                   "%zu fields, but a file of labels has one on each line", record->width);
    if (!lines_check(input->lines, error))
        return false;
    lines_rewind(input->lines);
    FirstLine kind = words_include("yes|no", header)
                         ? (*header == 'y' ? FIRST_IS_HEADER : FIRST_IS_LABEL)
                     : width == 2 ? FIRST_IS_HEADER
                                  : judge_first_line(first, counts, count);
    if (kind == FIRST_IS_ODD && count == rows)
        return fail_input(error,
                          "%s:%zu: '%s' may be a header, and then a label is lacking; if it is a "
                          "label, give --labels-header no",
                          input->lines->name, first_line, excerpt(first).text);
    if (kind == FIRST_IS_ODD)
        dataset_note(notes,
                     "took '%s' for the header of %s; if it is a label, give --labels-header no",
                     excerpt(first).text, input->lines->name);
    bool has_header = count && kind != FIRST_IS_LABEL;
    input->first_line = first_line + has_header;
    input->declared_rows = count - has_header;
    return true;
}

Input *label_file_open(DataFile labels, DataFile data, const ReadOptions *options, Dataset *notes,
                       GError **error) {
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
    if (!(is_text ? open_text(input, rows, options->labels_header, notes, error)
                  : open_array(input, error)))
        return NULL;
    if (input->declared_rows == rows)
        return g_steal_pointer(&input);
    fail_input(error, "%s has %zu labels, but %s has %zu rows%s", input->lines->name,
               input->declared_rows, data_file_name(data), rows,
               !is_text ? ""
               : input->declared_rows == rows + 1
                   ? "; if the first is a header, give --labels-header yes"
               : input->declared_rows + 1 == rows
                   ? "; if a label was taken for a header, give --labels-header no"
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
