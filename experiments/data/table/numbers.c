#include "data/table/numbers.h"

#include <math.h>
#include <string.h>

/* The numbers that have a reading only with a decimal point, only with a comma, or with both. */
typedef struct {
    size_t points, commas;
    bool either_point, either_comma; /* as 1.234 and 1,234 have */
} Votes;

static Votes vote(Votes votes, const char *text) {
    double by_point = 0, by_comma = 0;
    bool point = field_number(text, '.', &by_point), comma = field_number(text, ',', &by_comma);
    votes.points += point && !comma;
    votes.commas += comma && !point;
    votes.either_point |= point && comma && fabs(by_point) < fabs(by_comma);
    votes.either_comma |= point && comma && fabs(by_point) > fabs(by_comma);
    return votes;
}

static void count_votes(NumberStyle *style, Votes votes) {
    if (votes.points != votes.commas)
        style->decimal = votes.points > votes.commas ? '.' : ',';
    style->is_shown = votes.points || votes.commas ||
                      (style->decimal == '.' ? votes.either_point : votes.either_comma);
}

static char mark_named(const char *name) {
    return g_str_equal(name, "comma") ? ',' : '.';
}

NumberStyle number_style(const Input *input) {
    const Sample *sample = input->sample;
    const Schema *known = input->options->known;
    if (!sample || input->options->decimal)
        return (NumberStyle){mark_named(input->options->decimal ?: "point"), true, sample, false};
    Votes votes = {0};
    for (const Record *row = sample->records; row < sample->records + sample->count; row++)
        for (size_t j = 0; row->line >= input->first_line && j < MIN(row->width, sample->width);
             j++) {
            const Column *column = &input->dataset->schema.columns[j];
            if (column->role != COLUMN_LEFT_OUT && !column_is_text(column, input->options) &&
                strpbrk(row->fields[j], ".,"))
                votes = vote(votes, row->fields[j]);
        }
    /* A model has a decimal mark if its own file had thousands. If it had none, 1.234 has none. */
    const char *trained = known ? known->decimal : NULL;
    bool uses_commas = sample->separator == ';' && !(known && votes.either_point);
    NumberStyle style = {.decimal = mark_named(trained ?: uses_commas ? "comma" : "point")};
    count_votes(&style, votes);
    style.is_stated = trained && style.decimal == mark_named(trained);
    return style;
}

/* Where 1,234 is the only sign of thousands, it may as well be a slip among decimal points. */
static bool check_thousands(const Cells *cells, size_t column, const Word *word,
                            const NumberStyle *style, GError **error) {
    if (style->is_stated || (style->is_shown && cells_profile(cells, column).whole))
        return true;
    const char *names[] = {"comma", "point"};
    return refuse_word(&cells->columns[column], word, error,
                       "may have a decimal %s or one between thousands; give --decimal %s for the "
                       "first, or --decimal %s for the second",
                       names[style->decimal == ','], names[style->decimal == ','],
                       names[style->decimal == '.']);
}

bool numbers_resolve(Cells *cells, size_t column, NumberStyle *style, GError **error) {
    const Words *words = &cells->columns[column];
    if (!(style->is_shown |= cells->fractions > 0)) {
        Votes votes = {0};
        for (guint i = 0; i < word_count(words); i++)
            votes = vote(votes, word_at(words, i)->text);
        count_votes(style, votes);
    }
    const Word *doubtful = NULL;
    for (guint i = 0; i < word_count(words); i++) {
        Word *word = word_at(words, i);
        if (word->kind == FIELD_WORD)
            return refuse_word(
                words, word, error,
                "is not a plain, finite number; write it like -1234.5, or give "
                "--missing '%s' if it is unknown, or --skip %zu if the line is no row",
                excerpt(word->text).text, word->line);
        if (word->kind == FIELD_MISSING)
            continue;
        if (!field_number(word->text, style->decimal, &word->value))
            return refuse_word(words, word, error,
                               "has another mark than the file's decimal %s; use one throughout, "
                               "and name it with --decimal if need be",
                               style->decimal == '.' ? "point" : "comma");
        if (!strchr(word->text, other_mark(style->decimal)))
            continue;
        style->has_thousands = true;
        if (field_number(word->text, other_mark(style->decimal), &(double){0}))
            doubtful = doubtful ?: word;
        else
            style->is_stated = true;
    }
    return !doubtful || (style->is_stated = check_thousands(cells, column, doubtful, style, error));
}

void numbers_mark_missing(Cells *cells) {
    for (char **word = cells->missing; word && *word; word++) {
        double number = NAN;
        if (!field_number(*word, '.', &number) && !field_number(*word, ',', &number))
            continue;
        for (size_t i = 0; i < cells->rows * cells->width; i++)
            if (cells->values[i] == number) {
                cells->values[i] = NAN;
                cells->columns[i % cells->width].empty_cells++;
            }
        for (size_t i = 0; i < cells->entries.count; i++)
            if (cells->entries.values[i] == number)
                cells->entries.values[i] = NAN;
    }
}
