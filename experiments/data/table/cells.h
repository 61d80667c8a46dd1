/* A table's fields before the columns have types. Each cell is one double, so that the array can
 * become the features where it lies: a number, a NaN if it is empty, or a NaN that numbers a word.
 * Any field that is not a plain number is a word, and so is every field of a column of text. */
#pragma once

#include "data/formats/format.h"
#include "text/field.h"

typedef struct {
    size_t index;       /* among the column's words */
    size_t count, line; /* how often it occurs, and where first */
    FieldKind kind;     /* in a column of numbers */
    bool quoted;
    bool is_missing; /* in a column of labels or categories */
    double value;    /* the number or the level that it stands for, or NaN */
    char text[];
} Word;

typedef struct Words {
    const char *file;
    const Schema *schema;
    size_t column; /* in the schema; NO_COLUMN for the label of LIBSVM text */
    size_t empty_cells, word_cells;
    GPtrArray *list;        /* Word, in order of appearance; NULL if there is none */
    GHashTable *by_text[2]; /* the bare ones and the quoted ones */
} Words;

static inline guint word_count(const Words *words) {
    return words->list ? words->list->len : 0;
}

static inline Word *word_at(const Words *words, size_t index) {
    return words->list->pdata[index];
}

Word *words_find(const Words *words, const char *text, bool quoted);

/* Adds the counts of `more`, whose words get the indices that they have in `words`. */
void words_merge(Words *words, const Words *more);
void words_clear(Words *words);

/* Sets `error` to "FILE:LINE: COLUMN: 'WORD' PROBLEM", and is false. */
bool refuse_word(const Words *words, const Word *word, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Rows of separators alone are held back until a row follows, and then are rows of empty cells. */
typedef struct {
    size_t held, kept;
    size_t held_line, kept_line; /* of the first */
} BlankRows;

typedef struct {
    const char *name; /* the file, as messages call it */
    size_t rows, width, capacity, last_line;
    size_t label, group; /* or NO_COLUMN */
    double *values;      /* rows x width; of sparse rows, only the label */
    Words *columns;
    uint8_t *reading; /* for each column: whether it is looked at, and whether as text */
    GStrv missing;    /* the words that the user calls so, or NULL */
    char decimal;     /* the mark of a plain number */
    size_t fractions; /* how many plain numbers had it */
    BlankRows blanks;

    size_t *row_starts; /* NULL unless the rows are sparse */
    Entries entries;
} Cells;

/* For the input's columns, which have their roles. */
Cells *cells_new(const Input *input, char decimal);
void cells_free(Cells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cells, cells_free)

/* A sparse row's entries are those that were added since the row before. */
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

/* NULL if the cell is a plain number, or empty. */
static inline const Word *cell_word(const Cells *cells, size_t row, size_t column) {
    const Words *words = &cells->columns[column];
    uint64_t index = (CellBits){.value = *cell_at(cells, row, column)}.bits - FIRST_WORD;
    return index < word_count(words) ? word_at(words, index) : NULL;
}

/* The cell's number, or its word's value. */
static inline double cell_value(const Cells *cells, size_t row, size_t column) {
    const Word *word = cell_word(cells, row, column);
    return word ? word->value : *cell_at(cells, row, column);
}

static inline bool cell_is_missing(const Cells *cells, size_t row, size_t column) {
    const Word *word = cell_word(cells, row, column);
    return word ? word->is_missing : isnan(*cell_at(cells, row, column));
}

/* A key for g_direct_hash(), which sees only the low bits. Different bits give different keys. */
static inline void *cell_key(double cell) {
    uint64_t bits = (CellBits){.value = cell}.bits;
    return GSIZE_TO_POINTER(bits ^ bits >> 32);
}

static inline size_t plain_numbers(const Cells *cells, size_t column) {
    return cells->rows - cells->columns[column].empty_cells - cells->columns[column].word_cells;
}

/* One column at a glance, without its missing values. */
typedef struct {
    size_t numbers, distinct_numbers, texts, distinct_texts;
    size_t count, distinct; /* of both */
    bool whole;             /* no number has a fraction */
    double least, greatest;
} Profile;

/* Goes through all rows, so it is not for every column of a wide table. */
Profile cells_profile(const Cells *cells, size_t column);
