#include "data/input.h"

#include "data/growth.h"
#include "data/label_file.h"
#include "data/pipeline.h"

#include <string.h>

/* A table is whatever is none of these. */
static const Format *const formats[] = {&npy_format, &idx_format, &arff_format, &libsvm_format};

void input_free(Input *input) {
    if (input->state)
        input->format->close(input->state);
    g_clear_pointer(&input->labels, label_file_free);
    g_clear_pointer(&input->lines, lines_free);
    dataset_free(input->dataset);
    g_free(input->entries.indices);
    g_free(input->entries.values);
    g_free(input);
}

static Input *open_alone(const DataSource *source, guint part, const ReadOptions *options,
                         GError **error) {
    g_autoptr(Input) input = g_new0(Input, 1);
    *input = (Input){.options = options,
                     .lines = data_source_lines(source, part, error),
                     .format = &table_format,
                     .dataset = dataset_new(),
                     .declared_label = NO_COLUMN,
                     .threads = pipeline_threads()};
    if (!input->lines)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(formats) && input->format == &table_format; i++) {
        if (formats[i]->recognise(input->lines))
            input->format = formats[i];
        else if (!lines_check(input->lines, error))
            return NULL;
    }
    return input->format->open(input, error) ? g_steal_pointer(&input) : NULL;
}

/* Labels that do not match the rows one for one are refused before any row is used. */
static bool count_rows(const DataSource *source, const ReadOptions *options, size_t *rows,
                       GError **error) {
    g_autoptr(Input) input = open_alone(source, 0, options, error);
    if (!input)
        return false;
    input->sparse &= !input->dataset->schema.width;
    *rows = input->declared_rows;
    for (Row row; !input->declared_rows && input->format->next(input, &row); ++*rows)
        input->entries.count = 0;
    return lines_check(input->lines, error);
}

static bool join_labels(Input *input, const DataSource *source, GError **error) {
    size_t rows = 0;
    if (input->options->label)
        return fail_input(error, "%s: the labels come from %s, so it takes no `label`",
                          input->lines->name, (char *)source->labels->paths->pdata[0]);
    if (!count_rows(source, input->options, &rows, error) ||
        !(input->labels = label_file_open(source->labels, rows, input->lines->name, error)))
        return false;
    Schema *schema = &input->dataset->schema;
    if (schema->width) {
        Column label = {.name = g_strdup(schema_has_names(schema) ? "label" : NULL),
                        .role = COLUMN_LABEL};
        schema->columns = g_renew(Column, schema->columns, schema->width + 1);
        schema->columns[schema->width++] = label;
    }
    dataset_note(input->dataset, "the labels come from %s", label_file_name(input->labels));
    return true;
}

Input *input_open(const DataSource *source, guint part, const ReadOptions *options,
                  GError **error) {
    g_autoptr(Input) input = open_alone(source, part, options, error);
    return input && (!source->labels || join_labels(input, source, error)) ? g_steal_pointer(&input)
                                                                           : NULL;
}

Input *input_new_piece(const Input *whole) {
    Input piece = {.options = whole->options,
                   .lines = lines_new_piece(whole->lines),
                   .format = whole->format,
                   .sparse = whole->sparse,
                   .lacks_label = whole->lacks_label};
    if (whole->state)
        piece.state = whole->format->open_piece(whole->state, piece.lines);
    return g_memdup2(&piece, sizeof piece);
}

void input_settle_storage(Input *input) {
    const Schema *schema = &input->dataset->schema;
    for (const Column *column = schema->columns;
         schema->width && column < schema->columns + schema->width; column++)
        if (column->role == COLUMN_CATEGORY ||
            (column->role == COLUMN_NUMBER && column->declared != DECLARED_NUMBER))
            input->sparse = false;
}

bool input_has_label(const Input *input) {
    const Schema *schema = &input->dataset->schema;
    if (schema->width)
        return schema_label(schema) != NO_COLUMN;
    return input->labels || (!input->lacks_label && g_strcmp0(input->options->label, "none") != 0);
}

bool entries_reserve(Entries *entries, size_t more, const char *name, GError **error) {
    if (entries->count + more <= entries->capacity)
        return true;
    entries->capacity = grown_capacity(entries->count + more);
    return array_resize(&entries->indices, entries->capacity, sizeof(uint32_t), name, error) &&
           array_resize(&entries->values, entries->capacity, sizeof(double), name, error);
}

bool entries_append(Entries *entries, Entries *more, const char *name, GError **error) {
    if (!more->count)
        return true;
    if (!entries_reserve(entries, more->count, name, error))
        return false;
    memcpy(entries->indices + entries->count, more->indices, more->count * sizeof(uint32_t));
    memcpy(entries->values + entries->count, more->values, more->count * sizeof(double));
    entries->count += more->count;
    more->count = 0;
    return true;
}
