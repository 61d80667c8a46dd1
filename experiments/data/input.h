/* An open data file, in whichever format its content shows, that gives one row after another. */
#pragma once

#include "data/cells.h"
#include "data/lines.h"
#include "data/source.h"

typedef struct Input Input;
typedef struct LabelFile LabelFile;

typedef struct {
    bool (*recognise)(Lines *lines);
    /* Reads the header: sets the schema's format and columns, and what else the file declares. */
    bool (*open)(Input *input, GError **error);
    /* False at the end, or on a fault, which is left in the Lines. */
    bool (*next)(Input *input, Row *row);
    void (*close)(void *state);

    /* A format that has these can be read in pieces. The first moves to the piece the lines of one
     * row or none, and sets the most entries that they hold; it is false as next() is. The second
     * gives the state, if there is one, with which next() reads the piece. */
    bool (*set_aside)(Input *input, Lines *piece, size_t *entries);
    void *(*open_piece)(const void *state, Lines *piece);
} Format;

extern const Format npy_format, idx_format, arff_format, libsvm_format, table_format;

/* Of sparse rows, one after another, under the file's own indices. */
typedef struct {
    size_t count, capacity;
    uint32_t *indices;
    double *values;
} Entries;

struct Input {
    const ReadOptions *options;
    Lines *lines;
    const Format *format;
    void *state;       /* the format's */
    Dataset *dataset;  /* the file's own columns, and the notes */
    LabelFile *labels; /* if there is one, it is the last of the columns */

    bool sparse;      /* a row is its label and what it adds to `entries` */
    bool lacks_label; /* no column is the label unless it is asked for */
    bool prefers_decimal_commas;
    size_t declared_label, declared_rows; /* NO_COLUMN and 0 unless the header tells */

    Entries entries;
    size_t rows; /* so far */
    MarkTally points, commas;
    bool ended;
    size_t threads; /* that may read it in pieces */
};

/* One of the source's files, with the file of labels if it has one. */
Input *input_open(const DataSource *source, guint part, const ReadOptions *options, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* Once the columns have their roles: a sparse file with categories is read as a dense one. */
void input_settle_storage(Input *input);

bool input_has_label(const Input *input);

/* An input like `whole`, whose lines are a piece. It has no `dataset`. */
Input *input_new_piece(const Input *whole);

/* Makes room for `more` entries. A message starts with the file's `name`. */
bool entries_reserve(Entries *entries, size_t more, const char *name, GError **error);

/* Moves all of `more` to the end of `entries`. */
bool entries_append(Entries *entries, Entries *more, const char *name, GError **error);

static inline bool input_add_entry(Input *input, size_t index, double value) {
    Entries *entries = &input->entries;
    if (entries->count == entries->capacity &&
        !entries_reserve(entries, 1, input->lines->name, &input->lines->fault))
        return false;
    entries->indices[entries->count] = (uint32_t)index;
    entries->values[entries->count++] = value;
    return true;
}
