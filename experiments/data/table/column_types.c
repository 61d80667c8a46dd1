#include "data/table/column_types.h"

#include "data/table/names.h"

#include <math.h>
#include <string.h>

enum {
    FEW_VALUES = 10, /* so many can be codes; more are measurements */
    FEWEST_ROWS = 10 /* in fewer, values differ or count up by chance */
};

static const Column *described(const Cells *cells, size_t column) {
    return &cells->columns[column].schema->columns[column];
}

static bool counts_rows(const Cells *cells, size_t column) {
    double first = cell_value(cells, 0, column);
    for (size_t row = 1; row < cells->rows; row++)
        if (cell_value(cells, row, column) != first + (double)row)
            return false;
    return cells->rows >= FEWEST_ROWS && (first == 0 || first == 1);
}

/* Without a header to go by: row numbers, in order or shuffled, or serial numbers. */
static bool looks_like_index(const Cells *cells, size_t column) {
    enum { LEAST_SERIAL_NUMBER = 1000, FEWEST_SERIAL_NUMBERS = 50 };
    double first = cell_value(cells, 0, column);
    if (counts_rows(cells, column))
        return true;
    if (column > 0 || first != floor(first) || cells->rows < FEWEST_SERIAL_NUMBERS)
        return false;
    Profile profile = cells_profile(cells, column);
    return profile.whole && !profile.texts && 10 * profile.distinct >= 9 * cells->rows &&
           (profile.least >= LEAST_SERIAL_NUMBER ||
            profile.greatest - profile.least + 1 == (double)cells->rows);
}

bool column_identifies_rows(const Cells *cells, size_t column) {
    const char *name = described(cells, column)->name;
    if (!name)
        return looks_like_index(cells, column);
    if (is_unnamed_index(cells->columns[column].schema, column))
        return true;
    /* ID may also be an inner diameter, NO a gas, and a row one of a few in a field. */
    bool is_sure = name_says_identifier(name) || MATCHES("^(?i:idx|index)$", name);
    if (!is_sure && !MATCHES("^(?i:n[or]\\.?|#|row([ _.]?(names?|num(ber)?))?)$", name))
        return false;
    Profile profile = cells_profile(cells, column);
    return profile.whole && (is_sure || 10 * profile.distinct >= 9 * profile.count);
}

/* How many of the column's words of text pass the test; `first` gets the first. */
static size_t count_texts(const Words *words, bool (*test)(const char *), const Word **first) {
    size_t count = 0;
    for (guint i = 0; i < word_count(words); i++)
        if (word_at(words, i)->kind == FIELD_WORD && test(word_at(words, i)->text) && !count++)
            *first = word_at(words, i);
    return count;
}

static bool is_date(const char *text) {
    if (MATCHES("^\\p{L}+\\d\\d?$", text)) /* MARCH1 and SEPT2 are genes. */
        return false;
    return MATCHES(
        "(?xi) ^(\\p{L}+[.,]{0,2}\\ )? ("
        "(1[5-9]|2[01])\\d\\d ([-/.]|\\p{Lo}\\ ?) \\d\\d? ([-/.]|\\p{Lo}\\ ?) \\d\\d? |"
        "(19|20)\\d\\d [-/] (0\\d|1[012]) $ | (0\\d|1[012]) [-/] (19|20)\\d\\d $ |"
        "\\d\\d? [-/.]\\ ? \\d\\d? [-/.]\\ ? \\d{4} |"
        "\\d\\d?/\\d\\d?/\\d\\d | \\d\\d [-.] \\d\\d [-.] \\d\\d |"
        "\\d\\d? (st|nd|rd|th|\\.)? [-\\ /]? \\p{L}{3,}\\.? [-\\ /,]{0,2} \\d{4} |"
        "(\\d\\d? [-\\ /]?)? (jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec) "
        "(t|r?uary|ch|il|e|y|ust|[te]*mber|ober)? \\.? [-\\ /]? \\d\\d?(\\d\\d|st|nd|rd|th)?"
        ") ($|[\\ ,T\\p{Lo}])",
        text);
}

/* Dates may also be written as 20240131, or counted in days or seconds under a telling name. */
static bool holds_dates(const Cells *cells, size_t column, size_t texts) {
    if (texts)
        return 2 * count_texts(&cells->columns[column], is_date, &(const Word *){0}) > texts;
    const char *name = described(cells, column)->name;
    bool is_named = name && MATCHES("(?i)^day$|(^|[ _.-])(date|datetime|timestamp)$|^date[ _.-]|"
                                    "(?-i)\\p{Ll}Date$",
                                    name);
    for (size_t row = 0; row < cells->rows; row++) {
        double value = cell_value(cells, row, column);
        if (isnan(value) || (is_named && value > 10000))
            continue;
        int number = name && value > 19e6 && value < 21e6 ? (int)value : 0;
        if (number != value || !g_date_valid_dmy((GDateDay)(number % 100), number / 100 % 100,
                                                 (GDateYear)(number / 10000)))
            return false;
    }
    return !name_says_quantity(name);
}

/* Such as "12.5 kg", "$1,200" or "(3.5)", but also 1st, 2nd and 3rd. */
static bool is_amount(const char *text) {
    return MATCHES("^[-+\\x{2212}(<>~\\p{Sc}\\p{Zs}]*+[.,]?\\p{Nd}[\\p{Nd}.,'\\p{Zs}]*+\\P{Nd}*+$",
                   text);
}

static bool is_fraction_or_price(const char *text) {
    return is_amount(text) && MATCHES("[.,]\\p{Nd}|^\\p{Sc}.*\\d$|^\\d.*\\p{Sc}$", text);
}

/* Infinity, a number that overflows, a spreadsheet's #DIV/0!, or the full stop of SAS and Stata. */
static bool is_failed_number(const char *text) {
    char *end = NULL;
    return (isinf(g_ascii_strtod(text, &end)) && !*end) || (*text == '#' && strpbrk(text, "!?")) ||
           g_str_equal(text, ".");
}

/* A word that may be a fault in a column of numbers, or NULL. Numbers beside words are categories
 * only if they are a few codes, as in 2, 3, 4, 5more. */
static const Word *find_stray(const Words *words, const Profile *profile) {
    const Word *found = NULL;
    bool has_numbers = profile->distinct_numbers > MAX(FEW_VALUES, profile->distinct_texts) ||
                       profile->numbers > (profile->whole ? 9 : 1) * profile->texts;
    for (guint i = 0; i < word_count(words); i++) {
        const Word *word = word_at(words, i);
        if (word->kind == FIELD_WORD &&
            (has_numbers || (word->count == 1 && profile->numbers >= profile->texts) ||
             (is_failed_number(word->text) && (profile->numbers || profile->distinct == 1))))
            return word;
    }
    size_t amounts = count_texts(words, is_amount, &found);
    bool varied = amounts + profile->distinct_numbers > FEW_VALUES || 2 * amounts > profile->count;
    return 2 * amounts > profile->distinct_texts &&
                   (varied || count_texts(words, is_fraction_or_price, &(const Word *){0}))
               ? found
               : NULL;
}

typedef enum {
    NUMBERS,
    COUNTER,
    CATEGORIES,
    PRESENCE,
    EMPTY,
    IDS,
    DATES,
    FREE_TEXT,
    FAULTY
} Content;

static Content content_of(const Cells *cells, size_t j, GError **error) {
    const Words *words = &cells->columns[j];
    const Column *column = described(cells, j);
    size_t texts = 0, values = plain_numbers(cells, j);
    for (guint i = 0; i < word_count(words); i++) {
        texts += word_at(words, i)->kind == FIELD_WORD;
        values += word_at(words, i)->kind != FIELD_MISSING || !word_at(words, i)->is_missing;
    }
    bool is_text = column->role == COLUMN_CATEGORY;
    bool guesses = !column->included && column->declared != DECLARED_VALUES &&
                   column->declared != DECLARED_BINARY;
    if (!values || (!is_text && !plain_numbers(cells, j) && !cells_profile(cells, j).count))
        return EMPTY;
    if (guesses && column_identifies_rows(cells, j))
        return IDS;
    if (guesses && (column->declared == DECLARED_DATE || holds_dates(cells, j, texts)))
        return DATES;
    if (!is_text && (!texts || column->declared == DECLARED_NUMBER))
        return guesses && counts_rows(cells, j) ? COUNTER : NUMBERS;
    Profile profile = cells_profile(cells, j);
    const Word *stray = is_text ? NULL : find_stray(words, &profile);
    if (stray) {
        refuse_word(words, stray, error,
                    "is not a plain, finite number; write it like -1234.5, or give --missing '%s' "
                    "if it is unknown, --categorical %zu if the column holds categories, --ignore "
                    "%zu, or --skip %zu if the line is no row",
                    excerpt(stray->text).text, j + 1, j + 1, stray->line);
        return FAULTY;
    }
    return guesses && profile.distinct >= FEWEST_ROWS && 2 * profile.distinct > profile.count
               ? FREE_TEXT
           : profile.distinct == 1 && values < cells->rows ? PRESENCE
                                                           : CATEGORIES;
}

bool column_may_group_rows(const Cells *cells, size_t column) {
    Content content = content_of(cells, column, NULL);
    return content != DATES && content != FAULTY;
}

bool columns_decide(const Cells *cells, Dataset *dataset, GError **error) {
    enum { MOST_NOTES = 5 };
    static const char *const notes[] = {
        [COUNTER] = "counts the rows, and is a feature; --ignore leaves it out",
        [CATEGORIES] = "is categorical, with a feature for each value",
        [PRESENCE] = "has one value, and is 1 where that is present and 0 elsewhere",
        [EMPTY] = "is left out: it has no values",
        [IDS] = "is left out: it holds row numbers or IDs; --include keeps it",
        [DATES] = "is left out: it holds dates; --include keeps it",
        [FREE_TEXT] = "is left out: it is text that seldom repeats; --include keeps it"};
    size_t counts[FAULTY] = {0};
    for (size_t j = 0; j < cells->width; j++) {
        Column *column = &dataset->schema.columns[j];
        if (column->role == COLUMN_LABEL || column->role == COLUMN_LEFT_OUT || j == cells->group)
            continue;
        Content content = content_of(cells, j, error);
        if (content == FAULTY)
            return false;
        column->role = content < CATEGORIES ? COLUMN_NUMBER
                       : content < EMPTY    ? COLUMN_CATEGORY
                                            : COLUMN_LEFT_OUT;
        if (content != NUMBERS && ++counts[content] <= MOST_NOTES)
            dataset_note(dataset, "%s %s", column_title(&dataset->schema, j).text, notes[content]);
    }
    for (Content content = COUNTER; content < FAULTY; content++)
        if (counts[content] > MOST_NOTES)
            dataset_note(dataset, "each of %zu more columns %s", counts[content] - MOST_NOTES,
                         notes[content]);
    return true;
}

/* Only a sum of many positive numbers is unlikely to be met by chance. */
static bool ends_with_total(const Cells *cells, size_t column) {
    double last = cell_value(cells, cells->rows - 1, column), sum = 0;
    size_t terms = 0;
    for (size_t row = 0; row + 1 < cells->rows && sum <= 2 * last; row++) {
        double value = cell_value(cells, row, column);
        terms += value > 0;
        sum += isnan(value) ? 0 : value;
    }
    return terms >= FEWEST_ROWS && fabs(sum - last) < 1e-4 * last;
}

bool last_row_holds_totals(const Cells *cells) {
    size_t numbers = 0, totals = 0;
    for (size_t j = 0; j < cells->width; j++)
        if (cell_value(cells, cells->rows - 1, j) > 0) {
            numbers++;
            totals += ends_with_total(cells, j);
        }
    return 2 * totals > numbers;
}
