#include "data/cells.h"

#include "data/decimal.h"
#include "data/growth.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* A word's cell is this quiet NaN plus the word's index. */
static const uint64_t FIRST_WORD = UINT64_C(0x7FFC) << 48;

typedef union {
    double value;
    uint64_t bits;
} CellBits;

Cells *cells_new(const char *name, const Schema *schema) {
    Cells *cells = g_new0(Cells, 1);
    cells->name = name;
    cells->schema = schema;
    cells->width = schema->width;
    cells->tallies = g_new0(ColumnTally, cells->width);
    return cells;
}

void cells_free(Cells *cells) {
    for (size_t j = 0; j < cells->width; j++) {
        g_clear_pointer(&cells->tallies[j].word_of_text, g_hash_table_unref);
        g_clear_pointer(&cells->tallies[j].words, g_ptr_array_unref);
    }
    g_free(cells->tallies);
    g_free(cells->values);
    g_free(cells);
}

bool cells_refuse(const Cells *cells, size_t line, size_t column, const char *text,
                  const char *problem, GError **error) {
    return fail_input(error, "%s:%zu: %s: '%s' %s",
                      cells->label_file && column + 1 == cells->width ? cells->label_file
                                                                      : cells->name,
                      line, column_title(cells->schema, column).text, excerpt(text).text, problem);
}

static Word *add_word(ColumnTally *tally, const char *text, size_t line) {
    if (!tally->words) {
        tally->words = g_ptr_array_new_with_free_func(g_free);
        tally->word_of_text = g_hash_table_new(g_str_hash, g_str_equal);
    }
    size_t size = strlen(text) + 1;
    Word *word = g_malloc(sizeof *word + size);
    *word = (Word){.index = tally->words->len, .line = line};
    memcpy(word->text, text, size);
    g_ptr_array_add(tally->words, word);
    g_hash_table_insert(tally->word_of_text, word->text, word);
    return word;
}

static bool store_text(Cells *cells, size_t column, const char *text, size_t line, GError **error) {
    ColumnTally *tally = &cells->tallies[column];
    double *cell = cell_at(cells, cells->rows, column);
    Word *word = tally->words ? g_hash_table_lookup(tally->word_of_text, text) : NULL;
    if (!word) {
        bool is_declared = cells->schema->columns[column].declared == DECLARED_CATEGORY;
        if (is_declared ? g_str_equal(text, "?") : field_is_missing(text)) {
            tally->missing++;
            *cell = NAN;
            return true;
        }
        if (!g_utf8_validate(text, -1, NULL))
            return cells_refuse(cells, line, column, text, NOT_UTF8, error);
        word = add_word(tally, text, line);
    }
    word->count++;
    tally->word_cells++;
    *cell = (CellBits){.bits = FIRST_WORD + word->index}.value;
    return true;
}

/* As in 1,234, but not in 0,234 or 1234,567. */
static bool may_group_thousands(const char *number) {
    const char *digits = number + !is_digit(*number), *comma = strchr(number, ',');
    return *digits != '0' && comma - digits <= 3 && strlen(comma + 1) == 3 && !strpbrk(comma, "eE");
}

static void tally_mark(Cells *cells, char mark, const char *text, size_t line, size_t column) {
    MarkTally *tally = mark == '.' ? &cells->points : &cells->commas;
    if (!tally->count++)
        *tally = (MarkTally){1, line, column, excerpt(text)};
    if (mark == ',' && !cells->has_decimal_comma)
        cells->has_decimal_comma = !may_group_thousands(text);
}

static inline bool store_field(Cells *cells, double *row, size_t column, const char *text,
                               size_t line, GError **error) {
    char mark = '\0';
    if (!decimal_parse(text, &row[column], &mark))
        return store_text(cells, column, text, line, error);
    if (mark)
        tally_mark(cells, mark, text, line, column);
    return true;
}

/* A file's own NaN could pass for a word. */
static bool store_non_finite(Cells *cells, size_t column, const Row *row, GError **error) {
    return isnan(row->numbers[column])
               ? store_text(cells, column, "?", row->line, error)
               : cells_refuse(cells, row->line, column, "inf", "is not a finite number", error);
}

bool cells_add_row(Cells *cells, const Row *row, GError **error) {
    if (cells->rows == cells->capacity) {
        size_t capacity = grown_capacity(cells->capacity);
        if (!array_resize(&cells->values, capacity, cells->width * sizeof(double), cells->name,
                          error))
            return false;
        cells->capacity = capacity;
    }
    double *values = cell_at(cells, cells->rows, 0);
    size_t width = cells->width - (row->label != NULL);
    for (size_t j = 0; j < width; j++) {
        if (cells->schema->columns[j].role == COLUMN_LEFT_OUT)
            values[j] = NAN;
        else if (!row->fields && isfinite(row->numbers[j]))
            values[j] = row->numbers[j];
        else if (!(row->fields ? store_field(cells, values, j, row->fields[j], row->line, error)
                               : store_non_finite(cells, j, row, error)))
            return false;
    }
    if (row->label && !store_field(cells, values, width, row->label, row->label_line, error))
        return false;
    cells->rows++;
    cells->last_line = row->line;
    return true;
}

const Word *cell_word(const Cells *cells, size_t row, size_t column) {
    const GPtrArray *words = cells->tallies[column].words;
    uint64_t index = (CellBits){.value = *cell_at(cells, row, column)}.bits - FIRST_WORD;
    return words && index < words->len ? words->pdata[index] : NULL;
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

Profile cells_profile(const Cells *cells, size_t column) {
    const ColumnTally *tally = &cells->tallies[column];
    Profile profile = {.word_cells = tally->word_cells,
                       .distinct_words = tally->words ? tally->words->len : 0,
                       .whole = true};
    g_autofree double *numbers = g_new(double, cells->rows);
    for (size_t row = 0; row < cells->rows; row++)
        if (!isnan(*cell_at(cells, row, column)))
            numbers[profile.numbers++] = *cell_at(cells, row, column);
    if (!profile.numbers)
        return profile;
    qsort(numbers, profile.numbers, sizeof *numbers, compare_numbers);
    for (size_t i = 0; i < profile.numbers; i++) {
        profile.distinct_numbers += !i || numbers[i] != numbers[i - 1];
        profile.whole &= numbers[i] == floor(numbers[i]);
    }
    profile.least = numbers[0];
    profile.greatest = numbers[profile.numbers - 1];
    return profile;
}
