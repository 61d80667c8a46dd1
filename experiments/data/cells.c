#include "data/cells.h"

#include "data/decimal_padded.h"
#include "data/growth.h"
#include "data/number_set.h"

#include <math.h>
#include <string.h>

Cells *cells_new(const char *name, const Schema *schema) {
    Cells *cells = g_new0(Cells, 1);
    cells->name = name;
    cells->schema = schema;
    cells->width = schema->width;
    cells->tallies = g_new0(ColumnTally, cells->width);
    return cells;
}

static void clear_tally(ColumnTally *tally) {
    g_clear_pointer(&tally->word_of_text, g_hash_table_unref);
    g_clear_pointer(&tally->words, g_ptr_array_unref);
    tally->missing = tally->word_cells = 0;
}

void cells_free(Cells *cells) {
    for (size_t j = 0; j < cells->width; j++)
        clear_tally(&cells->tallies[j]);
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

static Word *find_word(const ColumnTally *tally, const char *text) {
    return tally->words ? g_hash_table_lookup(tally->word_of_text, text) : NULL;
}

static double cell_of_word(const Word *word) {
    return (CellBits){.bits = FIRST_WORD + word->index}.value;
}

static bool store_text(Cells *cells, size_t column, const char *text, size_t line, GError **error) {
    ColumnTally *tally = &cells->tallies[column];
    double *cell = cell_at(cells, cells->rows, column);
    Word *word = find_word(tally, text);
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
    *cell = cell_of_word(word);
    return true;
}

/* As in 1,234, but not in 0,234 or 1234,567. */
static bool may_group_thousands(const char *number) {
    const char *digits = number + !is_digit(*number), *comma = strchr(number, ',');
    return *digits != '0' && comma - digits <= 3 && strlen(comma + 1) == 3 && !strpbrk(comma, "eE");
}

static inline void tally_mark(Cells *cells, char mark, const char *text, size_t line,
                              size_t column) {
    MarkTally *tally = mark == '.' ? &cells->points : &cells->commas;
    if (!tally->count++)
        *tally = (MarkTally){1, line, column, excerpt(text)};
    if (mark == ',' && !cells->has_decimal_comma)
        cells->has_decimal_comma = !may_group_thousands(text);
}

/* Stores `count` fields of one line, from the cell in column `first` on. */
static bool store_fields(Cells *cells, size_t first, size_t count, const char *const *fields,
                         bool padded, size_t line, GError **error) {
    const Column *columns = cells->schema->columns;
    double *values = cell_at(cells, cells->rows, 0);
    for (size_t j = first; j < first + count; j++) {
        const char *text = *fields++;
        if (columns[j].role == COLUMN_LEFT_OUT) {
            values[j] = NAN;
            continue;
        }
        char mark = '\0';
        const char *end = padded ? decimal_scan_padded(text, &values[j], &mark)
                                 : decimal_scan(text, &values[j], &mark);
        if (!end || *end) {
            if (!store_text(cells, j, text, line, error))
                return false;
        } else if (mark) {
            tally_mark(cells, mark, text, line, j);
        }
    }
    return true;
}

/* A file's own NaN could pass for a word. */
static bool store_numbers(Cells *cells, size_t count, const Row *row, GError **error) {
    double *values = cell_at(cells, cells->rows, 0);
    for (size_t j = 0; j < count; j++) {
        if (cells->schema->columns[j].role == COLUMN_LEFT_OUT)
            values[j] = NAN;
        else if (isfinite(row->numbers[j]))
            values[j] = row->numbers[j];
        else if (isinf(row->numbers[j]))
            return cells_refuse(cells, row->line, j, "inf", "is not a finite number", error);
        else if (!store_text(cells, j, "?", row->line, error))
            return false;
    }
    return true;
}

static bool reserve_rows(Cells *cells, size_t more, GError **error) {
    if (cells->rows + more <= cells->capacity)
        return true;
    size_t capacity = grown_capacity(cells->rows + more - 1);
    if (!array_resize(&cells->values, capacity, cells->width * sizeof(double), cells->name, error))
        return false;
    cells->capacity = capacity;
    return true;
}

bool cells_add_row(Cells *cells, const Row *row, GError **error) {
    if (!reserve_rows(cells, 1, error))
        return false;
    size_t width = cells->width - (row->label != NULL);
    if (!(row->fields ? store_fields(cells, 0, width, (const char *const *)row->fields, row->padded,
                                     row->line, error)
                      : store_numbers(cells, width, row, error)) ||
        (row->label && !store_fields(cells, width, 1, &row->label, false, row->label_line, error)))
        return false;
    cells->rows++;
    cells->last_line = row->line;
    return true;
}

/* Gives the words of one column of `more` the indices that they have, or get, in `tally`. */
static void merge_words(ColumnTally *tally, Cells *more, size_t column) {
    const GPtrArray *words = more->tallies[column].words;
    for (guint i = 0; i < words->len; i++) {
        Word *word = words->pdata[i], *known = find_word(tally, word->text);
        if (!known)
            known = add_word(tally, word->text, word->line);
        known->count += word->count;
        word->index = known->index;
    }
    for (size_t row = 0; row < more->rows; row++) {
        const Word *word = cell_word(more, row, column);
        if (word)
            *cell_at(more, row, column) = cell_of_word(word);
    }
}

static void merge_marks(MarkTally *tally, MarkTally *more) {
    if (tally->count)
        tally->count += more->count;
    else
        *tally = *more;
    more->count = 0;
}

bool cells_append(Cells *cells, Cells *more, GError **error) {
    if (!more->rows)
        return true;
    if (!reserve_rows(cells, more->rows, error))
        return false;
    for (size_t j = 0; j < cells->width; j++) {
        if (more->tallies[j].words)
            merge_words(&cells->tallies[j], more, j);
        cells->tallies[j].missing += more->tallies[j].missing;
        cells->tallies[j].word_cells += more->tallies[j].word_cells;
        clear_tally(&more->tallies[j]);
    }
    merge_marks(&cells->points, &more->points);
    merge_marks(&cells->commas, &more->commas);
    cells->has_decimal_comma |= more->has_decimal_comma;
    memcpy(cell_at(cells, cells->rows, 0), more->values, more->rows * more->width * sizeof(double));
    cells->rows += more->rows;
    cells->last_line = more->last_line;
    more->rows = 0;
    return true;
}

Profile cells_profile(const Cells *cells, size_t column) {
    const ColumnTally *tally = &cells->tallies[column];
    Profile profile = {.word_cells = tally->word_cells,
                       .distinct_words = tally->words ? tally->words->len : 0,
                       .whole = true};
    size_t numbers = cells_numbers(cells, column);
    g_auto(NumberSet) seen = number_set_for(numbers);
    for (size_t row = 0; row < cells->rows && profile.numbers < numbers; row++) {
        double number = *cell_at(cells, row, column);
        if (isnan(number))
            continue;
        if (!profile.numbers++)
            profile.least = profile.greatest = number;
        number_set_place(&seen, number);
        if (profile.distinct_numbers == seen.count)
            continue;
        profile.distinct_numbers++;
        profile.whole &= number == floor(number);
        profile.least = MIN(profile.least, number);
        profile.greatest = MAX(profile.greatest, number);
    }
    return profile;
}
