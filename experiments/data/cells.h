/* A table's fields before the columns have types. Each cell is one double, so that the array can
 * become the features where it lies: a number, a NaN if missing, or a NaN that numbers a word. */
#pragma once

#include "data/field.h"
#include "data/schema.h"

#include <stdint.h>

typedef struct {
    size_t index;       /* among the column's words */
    size_t count, line; /* how often it occurs, and where first */
    char text[];
} Word;

typedef struct {
    size_t missing, word_cells;
    GPtrArray *words; /* Word, in order of appearance; NULL if there is none */
    GHashTable *word_of_text;
} ColumnTally;

/* The numbers that were written with one decimal mark. */
typedef struct {
    size_t count;
    size_t line, column; /* of the first */
    Excerpt first;
} MarkTally;

typedef struct {
    const char *name;       /* the file, as messages call it */
    const char *label_file; /* where the last column comes from, if not from there */
    const Schema *schema;   /* the fields of a column that it leaves out are not looked at */
    size_t rows, width, capacity;
    size_t last_line;
    double *values; /* rows x width */
    ColumnTally *tallies;
    MarkTally points, commas;
    bool has_decimal_comma; /* some comma cannot be one between thousands */
} Cells;

Cells *cells_new(const char *name, const Schema *schema);
void cells_free(Cells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cells, cells_free)

/* One row of a file. A sparse one has neither fields nor numbers. */
typedef struct {
    size_t line;
    char *const *fields;
    bool padded;           /* are the fields (bytes.h) */
    const double *numbers; /* in place of the fields; NaN if missing */
    const char *label;     /* for the last cell, if the label is not among those */
    size_t label_line;
} Row;

bool cells_add_row(Cells *cells, const Row *row, GError **error);

/* Moves the rows of `more` to the end of `cells`, as if they had been added there. */
bool cells_append(Cells *cells, Cells *more, GError **error);

static inline double *cell_at(const Cells *cells, size_t row, size_t column) {
    return &cells->values[row * cells->width + column];
}

typedef union {
    double value;
    uint64_t bits;
} CellBits;

/* A word's cell is this quiet NaN plus the word's index. */
#define FIRST_WORD (UINT64_C(0x7FFC) << 48)

/* NULL if the cell holds a number or is missing. */
static inline const Word *cell_word(const Cells *cells, size_t row, size_t column) {
    const GPtrArray *words = cells->tallies[column].words;
    uint64_t index = (CellBits){.value = *cell_at(cells, row, column)}.bits - FIRST_WORD;
    return words && index < words->len ? words->pdata[index] : NULL;
}

/* Sets `error` to "FILE:LINE: COLUMN: 'TEXT' PROBLEM", and is false. */
bool cells_refuse(const Cells *cells, size_t line, size_t column, const char *text,
                  const char *problem, GError **error);

/* How many cells of a column hold numbers, until it is given levels. */
static inline size_t cells_numbers(const Cells *cells, size_t column) {
    return cells->rows - cells->tallies[column].missing - cells->tallies[column].word_cells;
}

/* One column at a glance. */
typedef struct {
    size_t numbers, distinct_numbers, word_cells, distinct_words;
    bool whole; /* no number has a fraction */
    double least, greatest;
} Profile;

/* Goes through all rows, so it is not for every column of a wide table. */
Profile cells_profile(const Cells *cells, size_t column);
