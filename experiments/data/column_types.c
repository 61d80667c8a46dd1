#include "data/column_types.h"

#include "data/input_limits.h"
#include "data/levels.h"

#include <math.h>
#include <string.h>

enum {
    FEW_VALUES = 10, /* so many can be codes; more are measurements */
    FEWEST_ROWS = 10 /* in fewer, values differ or count up by chance */
};

/* Compiles the pattern once, into `cache`. */
static bool matches(GRegex **cache, const char *pattern, const char *text) {
    if (g_once_init_enter(cache))
        g_once_init_leave(cache, g_regex_new(pattern, 0, 0, NULL));
    return g_regex_match(*cache, text, 0, NULL);
}

static bool is_named_as_id(const char *name) {
    static GRegex *regex;
    return name && matches(&regex,
                           "^(?i:id|idx|index|no\\.?|nr\\.?|#|row([ _.]?(names?|num(ber)?))?|"
                           "unnamed: 0|.*[ _.-]id|id[ _.-].*)$|\\p{Ll}(Id|ID)$",
                           name);
}

static bool counts_rows(const Cells *cells, size_t column) {
    double first = *cell_at(cells, 0, column);
    for (size_t row = 1; row < cells->rows; row++)
        if (*cell_at(cells, row, column) != first + (double)row)
            return false;
    return cells->rows >= FEWEST_ROWS && (first == 0 || first == 1);
}

bool column_identifies_rows(const Cells *cells, size_t column) {
    enum { LEAST_SERIAL_NUMBER = 1000, FEWEST_SERIAL_NUMBERS = 50 };
    if (counts_rows(cells, column))
        return true;
    const char *name = cells->schema->columns[column].name;
    bool named = is_named_as_id(name) || (column == 0 && name && !*name);
    double first = *cell_at(cells, 0, column);
    if ((!named && (column > 0 || name)) || first > floor(first))
        return false;
    Profile profile = cells_profile(cells, column);
    size_t distinct = profile.distinct_numbers + profile.distinct_words;
    if (!profile.whole || 10 * distinct < 9 * cells->rows)
        return false;
    /* Without a name to go by: shuffled row numbers, or serial numbers. */
    return named || (!profile.word_cells && cells->rows >= FEWEST_SERIAL_NUMBERS &&
                     (profile.least >= LEAST_SERIAL_NUMBER ||
                      profile.greatest - profile.least + 1 == (double)cells->rows));
}

/* Infinity, a number that overflows, or a spreadsheet's #DIV/0!. */
static bool is_failed_number(const char *text) {
    char *end = NULL;
    return (isinf(g_ascii_strtod(text, &end)) && !*end) ||
           (*text == '#' && strpbrk(text, "!?") != NULL);
}

const Word *column_stray_word(const Cells *cells, size_t column) {
    const ColumnTally *tally = &cells->tallies[column];
    size_t numbers = cells_numbers(cells, column);
    for (guint i = 0; tally->words && i < tally->words->len; i++) {
        const Word *word = tally->words->pdata[i];
        if (is_failed_number(word->text) ? numbers || tally->words->len == 1
                                         : word->count == 1 && numbers >= tally->word_cells)
            return word;
    }
    return NULL;
}

/* Numbers beside words are categories only if they are a few codes, as in 2, 3, 4, 5more. */
static bool is_mainly_numeric(const Profile *profile) {
    return profile->distinct_numbers > MAX(FEW_VALUES, profile->distinct_words) ||
           profile->numbers > 9 * profile->word_cells ||
           (!profile->whole && profile->numbers > profile->word_cells);
}

/* The first of a column of amounts such as "12.5 kg", "$1,200" or "(3.5)"; or NULL. A few whole
 * ones, such as 1st, 2nd and 3rd, are categories. */
static const Word *first_amount(const GPtrArray *words, const Profile *profile) {
    static GRegex *amount, *fraction;
    const Word *first = NULL;
    size_t amounts = 0;
    bool fractions = false;
    for (guint i = 0; i < words->len; i++) {
        const Word *word = words->pdata[i];
        if (!matches(&amount,
                     "^[-+\\x{2212}(<>~\\p{Sc}\\p{Zs}]*+[.,]?\\p{Nd}[\\p{Nd}.,'\\p{Zs}]*+"
                     "\\P{Nd}*+$",
                     word->text))
            continue;
        fractions = fractions || matches(&fraction, "[.,]\\p{Nd}", word->text);
        if (!amounts++)
            first = word;
    }
    bool varied = amounts + profile->distinct_numbers > FEW_VALUES ||
                  2 * amounts > profile->word_cells + profile->numbers;
    return 2 * amounts > words->len && (fractions || varied) ? first : NULL;
}

static bool leave_out(Dataset *dataset, size_t column, const char *reason) {
    dataset->schema.columns[column].role = COLUMN_LEFT_OUT;
    dataset_note(dataset, "%s is left out: %s", column_title(&dataset->schema, column).text,
                 reason);
    return true;
}

static bool make_categorical(Cells *cells, size_t column, Dataset *dataset, GError **error) {
    Column *described = &dataset->schema.columns[column];
    described->role = COLUMN_CATEGORY;
    described->categories = g_ptr_array_new_with_free_func(g_free);
    levels_assign(cells, column, described->categories, dataset);
    guint count = described->categories->len;
    ColumnTitle title = column_title(cells->schema, column);
    if (count > MAX_CATEGORIES)
        return fail_input(error,
                          "%s: %s has %u categories, over the limit of %d; leave it out with "
                          "`ignore`",
                          cells->name, title.text, count, MAX_CATEGORIES);
    dataset_note(dataset, "%s is categorical: one feature for each of its %u values, such as '%s'",
                 title.text, count, excerpt(described->categories->pdata[0]).text);
    return true;
}

bool column_decide(Cells *cells, size_t column, Dataset *dataset, GError **error) {
    const ColumnTally *tally = &cells->tallies[column];
    if (tally->missing == cells->rows)
        return leave_out(dataset, column, "it has no values");
    if (cells->schema->columns[column].declared == DECLARED_CATEGORY)
        return make_categorical(cells, column, dataset, error);
    if (column_identifies_rows(cells, column))
        return leave_out(dataset, column, "it holds row numbers or IDs");
    if (!tally->words)
        return true;
    Profile profile = cells_profile(cells, column);
    const Word *stray =
        is_mainly_numeric(&profile) ? tally->words->pdata[0] : column_stray_word(cells, column);
    if (cells->schema->columns[column].declared != DECLARED_TEXT &&
        (stray || (stray = first_amount(tally->words, &profile))))
        return cells_refuse(cells, stray->line, column, stray->text,
                            "is not a plain, finite number; write it like -1234.5, leave it empty "
                            "if it is unknown, or leave the column out with `ignore`",
                            error);
    size_t distinct = profile.distinct_numbers + profile.distinct_words;
    if (distinct >= FEWEST_ROWS && 2 * distinct > cells->rows - tally->missing)
        return leave_out(dataset, column, "it is text that seldom repeats, like names or dates");
    return make_categorical(cells, column, dataset, error);
}

/* Only a sum of many positive numbers is unlikely to be met by chance. */
static bool ends_with_total(const Cells *cells, size_t column) {
    double last = *cell_at(cells, cells->rows - 1, column), sum = 0;
    size_t terms = 0;
    for (size_t row = 0; row + 1 < cells->rows && sum <= 2 * last; row++) {
        double value = *cell_at(cells, row, column);
        terms += value > 0;
        sum += isnan(value) ? 0 : value;
    }
    return terms >= FEWEST_ROWS && fabs(sum - last) < 1e-4 * last;
}

bool last_row_holds_totals(const Cells *cells) {
    size_t numbers = 0, totals = 0;
    for (size_t j = 0; j < cells->width; j++)
        if (*cell_at(cells, cells->rows - 1, j) > 0) {
            numbers++;
            totals += ends_with_total(cells, j);
        }
    return 2 * totals > numbers;
}
