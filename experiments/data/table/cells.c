#include "data/table/cells.h"

#include "base/text.h"
#include "text/decimal_padded.h"

#include <math.h>
#include <string.h>

enum { READ_ANY, READ_TEXT, READ_NOTHING };

Word *words_find(const Words *words, const char *text, bool quoted) {
    return words->list ? g_hash_table_lookup(words->by_text[quoted], text) : NULL;
}

static Word *add_word(Words *words, const Word *like, const char *text) {
    if (!words->list) {
        words->list = g_ptr_array_new_with_free_func(g_free);
        for (size_t i = 0; i < 2; i++)
            words->by_text[i] = g_hash_table_new(g_str_hash, g_str_equal);
    }
    size_t size = strlen(text) + 1;
    Word *word = g_malloc(sizeof *word + size);
    *word = *like;
    word->index = words->list->len;
    word->count = 0;
    memcpy(word->text, text, size);
    g_ptr_array_add(words->list, word);
    g_hash_table_insert(words->by_text[word->quoted], word->text, word);
    return word;
}

void words_merge(Words *words, const Words *more) {
    for (guint i = 0; i < word_count(more); i++) {
        Word *word = word_at(more, i), *known = words_find(words, word->text, word->quoted);
        if (!known)
            known = add_word(words, word, word->text);
        known->count += word->count;
        word->index = known->index;
    }
    words->empty_cells += more->empty_cells;
    words->word_cells += more->word_cells;
}

void words_clear(Words *words) {
    for (size_t i = 0; i < 2; i++)
        g_clear_pointer(&words->by_text[i], g_hash_table_unref);
    g_clear_pointer(&words->list, g_ptr_array_unref);
    words->empty_cells = words->word_cells = 0;
}

static bool refuse_text(const Words *words, size_t line, const char *text, const char *problem,
                        GError **error) {
    return fail_input(error, "%s:%zu: %s: '%s' %s", words->file, line,
                      column_title(words->schema, words->column).text, excerpt(text).text, problem);
}

bool refuse_word(const Words *words, const Word *word, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return refuse_text(words, word->line, word->text, problem, error);
}

Cells *cells_new(const Input *input, char decimal) {
    const Schema *schema = &input->dataset->schema;
    const char *missing = input->options->missing;
    size_t width = input->sparse ? 1 : schema->width, label = schema_label(schema);
    Cells cells = {.name = input->lines->name,
                   .width = width,
                   .label = !input_has_label(input) ? NO_COLUMN
                            : input->sparse         ? 0
                                                    : label,
                   .group = input->group,
                   .columns = g_new(Words, width),
                   .reading = g_new(uint8_t, width),
                   .missing = missing ? split_list(missing) : NULL,
                   .decimal = decimal,
                   .row_starts = input->sparse ? g_new0(size_t, 1) : NULL};
    const Column only_label = {.role = cells.label == 0 ? COLUMN_LABEL : COLUMN_LEFT_OUT};
    for (size_t j = 0; j < width; j++) {
        const Column *column = input->sparse ? &only_label : &schema->columns[j];
        cells.columns[j] = (Words){cells.name, schema, .column = input->sparse ? label : j};
        cells.reading[j] = column->role == COLUMN_LEFT_OUT          ? READ_NOTHING
                           : column_is_text(column, input->options) ? READ_TEXT
                                                                    : READ_ANY;
    }
    return g_memdup2(&cells, sizeof cells);
}

void cells_free(Cells *cells) {
    for (size_t j = 0; j < cells->width; j++)
        words_clear(&cells->columns[j]);
    g_free(cells->columns);
    g_free(cells->reading);
    g_strfreev(cells->missing);
    g_free(cells->values);
    g_free(cells->row_starts);
    g_free(cells->entries.indices);
    g_free(cells->entries.values);
    g_free(cells);
}

static bool store_text(Cells *cells, size_t column, const char *text, bool quoted, size_t line,
                       GError **error) {
    Words *words = &cells->columns[column];
    double *cell = cell_at(cells, cells->rows, column);
    if (!*text || cells->reading[column] == READ_NOTHING) {
        words->empty_cells++;
        *cell = NAN;
        return true;
    }
    Word *word = words_find(words, text, quoted);
    if (!word) {
        if (!g_utf8_validate(text, -1, NULL))
            return refuse_text(words, line, text, NOT_UTF8, error);
        bool listed = cells->missing && g_strv_contains((const char *const *)cells->missing, text);
        Word fresh = {.line = line, .quoted = quoted};
        fresh.kind = listed ? FIELD_MISSING : field_kind(text);
        fresh.is_missing = cells->missing ? listed : fresh.kind == FIELD_MISSING && !quoted;
        if (fresh.kind != FIELD_NUMBER)
            fresh.value = NAN;
        else if (!field_number(text, cells->decimal, &fresh.value))
            field_number(text, other_mark(cells->decimal), &fresh.value);
        word = add_word(words, &fresh, text);
    }
    word->count++;
    words->word_cells++;
    *cell = (CellBits){.bits = FIRST_WORD + word->index}.value;
    return true;
}

static bool store_fields(Cells *cells, size_t count, const Row *row, GError **error) {
    double *values = cell_at(cells, cells->rows, 0);
    const uint8_t *reading = cells->reading;
    const char decimal = cells->decimal;
    size_t fractions = 0;
    for (size_t j = 0; j < count; j++) {
        const char *text = row->fields[j];
        char mark = '\0';
        const char *end = reading[j] != READ_ANY ? NULL
                          : row->padded          ? decimal_scan_padded(text, &values[j], &mark)
                                                 : decimal_scan(text, &values[j], &mark);
        if (end && !*end && (!mark || mark == decimal))
            fractions += mark != '\0';
        else if (!store_text(cells, j, text, row->quoted && row->quoted[j], row->line, error))
            return false;
    }
    cells->fractions += fractions;
    return true;
}

/* A file's own NaN could pass for a word. */
static bool store_numbers(Cells *cells, size_t count, const Row *row, GError **error) {
    double *values = cell_at(cells, cells->rows, 0);
    const uint8_t *reading = cells->reading;
    for (size_t j = 0; j < count; j++) {
        double number = values[j] = row->numbers[j];
        if (reading[j] == READ_ANY && isfinite(number))
            continue;
        if (reading[j] != READ_NOTHING && isinf(number))
            return refuse_text(&cells->columns[j], row->line, "inf", "is not a finite number",
                               error);
        if (!store_text(cells, j, reading[j] == READ_TEXT ? row->fields[j] : "", false, row->line,
                        error))
            return false;
    }
    return true;
}

/* Also stores the blank rows that were held back. */
static bool reserve_rows(Cells *cells, size_t more, GError **error) {
    BlankRows *blanks = &cells->blanks;
    if (cells->rows + blanks->held + more > cells->capacity) {
        size_t capacity = grown_capacity(cells->rows + blanks->held + more - 1);
        if (!array_resize(&cells->values, capacity, cells->width * sizeof(double), cells->name,
                          error) ||
            (cells->row_starts &&
             !array_resize(&cells->row_starts, capacity + 1, sizeof(size_t), cells->name, error)))
            return false;
        cells->capacity = capacity;
    }
    for (; blanks->held; blanks->held--, cells->rows++) {
        if (!blanks->kept++)
            blanks->kept_line = blanks->held_line;
        for (size_t j = 0; j < cells->width; j++)
            store_text(cells, j, "", false, 0, NULL);
    }
    return true;
}

bool cells_add_row(Cells *cells, const Row *row, GError **error) {
    if (row->is_blank) {
        if (!cells->blanks.held++)
            cells->blanks.held_line = row->line;
        return true;
    }
    size_t width = cells->width - (row->label != NULL);
    if (!reserve_rows(cells, 1, error) ||
        !(row->numbers ? store_numbers : store_fields)(cells, width, row, error) ||
        (row->label &&
         !store_text(cells, width, row->label, row->label_quoted, row->label_line, error)))
        return false;
    cells->rows++;
    if (cells->row_starts)
        cells->row_starts[cells->rows] = cells->entries.count;
    cells->last_line = row->line;
    return true;
}

static bool append_entries(Cells *cells, Cells *more, GError **error) {
    Entries *entries = &cells->entries;
    size_t count = more->entries.count;
    if (!entries_reserve(entries, count, cells->name, error))
        return false;
    for (size_t row = 1; row <= more->rows; row++)
        cells->row_starts[cells->rows + row] = entries->count + more->row_starts[row];
    if (count) {
        memcpy(entries->indices + entries->count, more->entries.indices, count * sizeof(uint32_t));
        memcpy(entries->values + entries->count, more->entries.values, count * sizeof(double));
    }
    entries->count += count;
    return true;
}

bool cells_append(Cells *cells, Cells *more, GError **error) {
    if (more->rows && (!reserve_rows(cells, more->rows, error) ||
                       (cells->row_starts && !append_entries(cells, more, error))))
        return false;
    for (size_t j = 0; j < cells->width; j++) {
        Words *words = &more->columns[j];
        words_merge(&cells->columns[j], words);
        for (size_t row = 0; words->list && row < more->rows; row++) {
            uint64_t index = (CellBits){.value = *cell_at(more, row, j)}.bits - FIRST_WORD;
            if (index < word_count(words))
                *cell_at(more, row, j) =
                    (CellBits){.bits = FIRST_WORD + word_at(words, index)->index}.value;
        }
        words_clear(words);
    }
    if (more->rows) {
        memcpy(cell_at(cells, cells->rows, 0), more->values,
               more->rows * more->width * sizeof(double));
        cells->last_line = more->last_line;
    }
    BlankRows *own = &cells->blanks, added = more->blanks;
    *own = (BlankRows){own->held + added.held, own->kept + added.kept,
                       own->held ? own->held_line : added.held_line,
                       own->kept ? own->kept_line : added.kept_line};
    cells->rows += more->rows;
    cells->fractions += more->fractions;
    more->rows = more->fractions = more->entries.count = 0;
    more->blanks = (BlankRows){0};
    return true;
}

/* GLib's hash of a double sees only its whole part. */
static guint hash_number(const void *number) {
    uint64_t bits = (CellBits){.value = *(const double *)number + 0.0}.bits;
    return (guint)(bits ^ bits >> 32);
}

static void add_number(Profile *profile, double number) {
    profile->distinct_numbers++;
    profile->whole &= number == floor(number);
    profile->least = MIN(profile->least, number);
    profile->greatest = MAX(profile->greatest, number);
}

Profile cells_profile(const Cells *cells, size_t column) {
    size_t plain = plain_numbers(cells, column);
    Profile profile = {.numbers = plain, .whole = true, .least = INFINITY, .greatest = -INFINITY};
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_number, g_double_equal);
    for (size_t row = 0; plain && row < cells->rows; row++) {
        double *cell = cell_at(cells, row, column);
        if (!isnan(*cell) && g_hash_table_add(seen, cell))
            add_number(&profile, *cell);
    }
    for (guint i = 0; i < word_count(&cells->columns[column]); i++) {
        const Word *word = word_at(&cells->columns[column], i);
        if (word->kind == FIELD_NUMBER) {
            profile.numbers += word->count;
            add_number(&profile, word->value);
        } else if (word->kind == FIELD_WORD) {
            profile.texts += word->count;
            profile.distinct_texts++;
        }
    }
    profile.count = profile.numbers + profile.texts;
    profile.distinct = profile.distinct_numbers + profile.distinct_texts;
    return profile;
}
