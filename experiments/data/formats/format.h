/* What the reader of a format does: it fills in an Input, and gives one row after another. */
#pragma once

#include "base/growth.h"
#include "data/formats/sample.h"
#include "data/options.h"

/* Of sparse rows, one after another, under the file's own indices. */
typedef struct {
    size_t count, capacity;
    uint32_t *indices;
    double *values;
} Entries;

/* One row of a file. A sparse one has only its label and entries. */
typedef struct {
    size_t line;
    char *const *fields;
    const bool *quoted;    /* NULL if no field is */
    bool padded;           /* are the fields (bytes.h) */
    bool is_blank;         /* it is separators alone, and has no fields */
    const double *numbers; /* of an array, which has fields only for columns that are text */
    const char *label;     /* if it is not among those */
    bool label_quoted;
    size_t label_line;
} Row;

typedef struct Input Input;

typedef struct {
    bool (*recognise)(Lines *lines);
    /* Reads the header: sets the schema's format and columns, and what else the file declares. */
    bool (*open)(Input *input, GError **error);
    /* False at the end, or on a fault, which is left in the Lines. */
    bool (*next)(Input *input, Row *row, Entries *entries);
    void (*close)(void *state);
    /* Moves the lines of one row or none to the piece, and sets the most entries that they hold; it
     * is false as next() is. A format that has it is read on several threads, each with a copy of
     * the input that has no state and a piece for its lines. */
    bool (*set_aside)(Input *input, Lines *piece, size_t *entries);
} Format;

struct Input {
    const ReadOptions *options;
    Lines *lines;
    const Format *format;
    void *state;      /* the format's */
    Dataset *dataset; /* the file's own columns, and the notes */

    Sample *sample;    /* of delimited text */
    size_t first_line; /* and where its rows start */
    bool sparse;
    bool lacks_label;                     /* no column is the label unless it is asked for */
    size_t declared_label, declared_rows; /* NO_COLUMN and 0 unless the header tells */
    size_t group; /* the column, other than the label, that groups the rows; or NO_COLUMN */
    bool label_groups, label_is_categorical; /* as the options say */
};

/* Whether a column's cells are taken for text from the start. */
static inline bool column_is_text(const Column *column, const ReadOptions *options) {
    if (column->role == COLUMN_LABEL)
        return options->label_type != LABEL_NUMBER;
    return column->role == COLUMN_CATEGORY;
}

static inline bool input_has_label(const Input *input) {
    const Dataset *dataset = input->dataset;
    if (dataset->schema.width)
        return schema_label(&dataset->schema) != NO_COLUMN;
    return dataset->labels_apart ||
           (!input->lacks_label && g_strcmp0(input->options->label, "none") != 0);
}

/* Makes room for `more` entries. A message starts with the file's `name`. */
static inline bool entries_reserve(Entries *entries, size_t more, const char *name,
                                   GError **error) {
    if (entries->count + more <= entries->capacity)
        return true;
    entries->capacity = grown_capacity(entries->count + more);
    return array_resize(&entries->indices, entries->capacity, sizeof(uint32_t), name, error) &&
           array_resize(&entries->values, entries->capacity, sizeof(double), name, error);
}

static inline bool entries_add(Entries *entries, size_t index, double value, Lines *lines) {
    if (!entries_reserve(entries, 1, lines->name, &lines->fault))
        return false;
    entries->indices[entries->count] = (uint32_t)index;
    entries->values[entries->count++] = value;
    return true;
}

extern const Format npy_format, idx_format, arff_format, libsvm_format, delimited_format;
