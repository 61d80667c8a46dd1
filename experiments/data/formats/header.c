/* The data starts at the first row that resembles those below it, and the header is the fullest row
 * above that. Every row below the header is data. */
#include "data/formats/header.h"

#include "base/text.h"
#include "text/decimal.h"
#include "text/field.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Record *records, *end;
    size_t width;
    GStrv missing; /* the words that the user calls so */
    bool *numeric; /* for each column: it holds mostly numbers */
    bool any_numeric;
    GPtrArray *names;              /* of a model's features, by spelling_key() */
    GHashTable *name_set, *values; /* those again, and the model's categories */
} Survey;

typedef enum { ROW_DATA, ROW_EITHER, ROW_HEADING } RowKind;

static FieldKind kind_of(const Survey *survey, const char *field) {
    return survey->missing && g_strv_contains((const char *const *)survey->missing, field)
               ? FIELD_MISSING
               : field_kind(field);
}

/* Among all of the record's fields, or only those in the numeric columns. */
static size_t count_kind(const Survey *survey, const Record *record, FieldKind kind, bool in_all) {
    size_t count = 0;
    for (size_t j = 0; j < (in_all ? record->width : survey->width); j++)
        count += (in_all || survey->numeric[j]) && kind_of(survey, record->fields[j]) == kind;
    return count;
}

/* Rows without any number have no say: they may all be titles. */
static void find_numeric_columns(Survey *survey) {
    g_autofree int *lead = g_new0(int, survey->width);
    for (const Record *row = survey->records; row < survey->end; row++) {
        bool has_say =
            record_fits(row, survey->width) && count_kind(survey, row, FIELD_NUMBER, true);
        for (size_t j = 0; has_say && j < survey->width; j++) {
            FieldKind kind = kind_of(survey, row->fields[j]);
            lead[j] += kind == FIELD_NUMBER ? 2 : kind == FIELD_WORD ? -1 : 0;
        }
    }
    for (size_t j = 0; j < survey->width; j++)
        survey->any_numeric |= survey->numeric[j] = lead[j] > 0;
}

/* A model's names and categories tell a header from data even in a file of one row. */
static void learn_model(Survey *survey, const Schema *known) {
    for (const Column *column = known->columns; column < known->columns + known->width; column++) {
        if (column->name && column_features(column)) {
            g_ptr_array_add(survey->names, spelling_key(column->name));
            g_hash_table_add(survey->name_set, spelling_key(column->name));
        }
        for (guint i = 0; column->categories && i < column->categories->len; i++)
            g_hash_table_add(survey->values, spelling_key(column->categories->pdata[i]));
    }
}

/* Names that are numbers count only in their own order, as data could hold them too. */
static bool has_models_names(const Survey *survey, const Record *record) {
    const GPtrArray *names = survey->names;
    size_t words = 0, in_order = 0;
    for (size_t j = 0; names->len && j < record->width; j++) {
        g_autofree char *key = spelling_key(record->fields[j]);
        in_order += in_order < names->len && g_str_equal(key, names->pdata[in_order]);
        words += field_kind(key) == FIELD_WORD && g_hash_table_contains(survey->name_set, key) &&
                 !g_hash_table_contains(survey->values, key);
    }
    return 2 * words > names->len || (in_order && in_order == names->len);
}

/* Whether the field is found again in its column. A repeated header does not count: it has no
 * numbers or, in a table of words, is one of a few copies of the first row. */
static bool recurs(const Survey *survey, const Record *record, size_t column) {
    enum { FEWEST_ROWS_PER_HEADER = 8 };
    ptrdiff_t copies = 0;
    for (const Record *other = survey->records; other < survey->end; other++) {
        if (other == record || MIN(record->width, other->width) <= column ||
            !g_str_equal(other->fields[column], record->fields[column]))
            continue;
        if (!survey->any_numeric && record == survey->records &&
            g_strv_equal((const char *const *)other->fields, (const char *const *)record->fields))
            copies++;
        else if (!survey->any_numeric || count_kind(survey, other, FIELD_NUMBER, true))
            return true;
    }
    return copies && FEWEST_ROWS_PER_HEADER * (copies + 1) > survey->end - record;
}

static bool has_known_word(const Survey *survey, const Record *record) {
    for (size_t j = 0; j < survey->width; j++) {
        if (kind_of(survey, record->fields[j]) != FIELD_WORD)
            continue;
        g_autofree char *key = spelling_key(record->fields[j]);
        if (recurs(survey, record, j) || g_hash_table_contains(survey->values, key))
            return true;
    }
    return false;
}

/* In a table of words, a header may have a value's name, as a column "spam" of spam and ham does.
 * Its other names then occur once, in columns whose values recur. */
static bool has_many_new_words(const Survey *survey, const Record *record) {
    enum { FEWEST_ROWS = 20 };
    if (survey->any_numeric || g_hash_table_size(survey->values) ||
        survey->end - record < FEWEST_ROWS)
        return false;
    size_t count = 0;
    for (size_t j = 0; j < survey->width; j++)
        count += kind_of(survey, record->fields[j]) == FIELD_WORD && !recurs(survey, record, j) &&
                 recurs(survey, record + 1, j) && recurs(survey, record + 2, j);
    return 2 * count >= survey->width;
}

/* "Title,,," or "Rows:,150,,", as a spreadsheet pads them. */
static bool is_caption(const Survey *survey, const Record *record) {
    return field_kind(record->fields[0]) == FIELD_WORD &&
           record_fits(record, survey->width > 2 ? 2 : 1);
}

/* NaN if there is none. */
static double number_at(const Record *record, size_t column) {
    double value = NAN;
    return column < record->width && decimal_parse(record->fields[column], &value, &(char){0})
               ? value
               : NAN;
}

/* How many numbers the record has, if they rise from left to right; otherwise 0. */
static size_t count_rising(const Record *record, bool evenly) {
    double previous = NAN, step = NAN;
    size_t count = 0;
    for (size_t j = 0; j < record->width; j++) {
        double value = number_at(record, j);
        if (isnan(value))
            continue;
        if (value <= previous || (evenly && fabs(value - previous - step) > 0.1 * step))
            return 0;
        step = value - previous;
        previous = value;
        count++;
    }
    return count;
}

/* Far outside the range of the numbers below it, or a whole one above fractions. */
static bool is_unlike_column(const Survey *survey, const Record *record, size_t column) {
    double value = number_at(record, column), least = INFINITY, greatest = -INFINITY;
    ptrdiff_t fractions = 0;
    for (const Record *row = record + 1; row < survey->end && !isnan(value); row++) {
        least = fmin(least, number_at(row, column));
        greatest = fmax(greatest, number_at(row, column));
        fractions += column < row->width && strpbrk(row->fields[column], ".,");
    }
    return value > 2 * greatest - least || value < 2 * least - greatest ||
           (4 * fractions > 3 * (survey->end - record) && !strpbrk(record->fields[column], ".,"));
}

/* pandas names an array's columns 0, 1 and so on. That is too few signs in a narrow or short file,
 * but a row of data would be written as the fractions below it are. */
static bool numbers_the_columns(const Survey *survey, const Record *record) {
    size_t first = !*record->fields[0];
    bool is_unlike = false;
    for (size_t j = first; j < survey->width; j++) {
        if (number_at(record, j) != (double)(j - first) || strpbrk(record->fields[j], ".,"))
            return false;
        ptrdiff_t fractions = 0;
        for (const Record *row = record + 1; row < survey->end; row++)
            fractions +=
                j < row->width && !isnan(number_at(row, j)) && strpbrk(row->fields[j], ".,");
        is_unlike |= 4 * fractions > 3 * (survey->end - record - 1);
    }
    return is_unlike;
}

/* Names that are numbers, such as years, wavelengths or pandas' 0, 1, 2, give several signs, and a
 * row of data seldom more than one: they stand beside a word that is no value, they count from 0,
 * they rise as other rows do not, and they are unlike their columns or evenly spaced. */
static RowKind kind_of_numbers(const Survey *survey, const Record *record) {
    enum { ROWS_TO_COMPARE = 7 };
    const Record *next = record + 1;
    bool has_stray = count_kind(survey, record, FIELD_WORD, false), has_word = has_stray;
    bool is_doubtful = has_stray || numbers_the_columns(survey, record);
    if (survey->end - next < ROWS_TO_COMPARE)
        return is_doubtful ? ROW_EITHER : ROW_DATA;
    size_t even = count_rising(record, true), unlike = 0, rising_rows = 0;
    for (size_t j = 0; j < survey->width; j++) {
        if (kind_of(survey, record->fields[j]) != FIELD_WORD)
            unlike += is_unlike_column(survey, record, j);
        else if (is_usual_label_name(record->fields[j]))
            return ROW_HEADING;
        else
            has_word |= recurs(survey, next, j) && recurs(survey, next + 1, j);
    }
    for (const Record *row = next; row < next + ROWS_TO_COMPARE; row++)
        rising_rows += count_rising(row, false) > 2;
    bool rises = count_rising(record, false) > 2 && rising_rows < 3;
    int signs =
        has_word + (even > 2 && number_at(record, !*record->fields[0]) == 0) + rises +
        (2 * unlike > count_kind(survey, record, FIELD_NUMBER, true) || (rises && even > 3));
    return signs > 2 ? ROW_HEADING : signs == 2 || is_doubtful ? ROW_EITHER : ROW_DATA;
}

static RowKind kind_of_row(const Survey *survey, const Record *record) {
    size_t all_numbers = count_kind(survey, record, FIELD_NUMBER, true);
    if (!record_fits(record, survey->width)) /* a ragged row of data is to be refused */
        return 2 * all_numbers >= MAX(record->width, survey->width) ? ROW_DATA : ROW_HEADING;
    size_t words = count_kind(survey, record, FIELD_WORD, false);
    size_t numbers = count_kind(survey, record, FIELD_NUMBER, false);
    if (has_models_names(survey, record) || (words > 1 && !numbers))
        return ROW_HEADING;
    if (has_known_word(survey, record))
        return has_many_new_words(survey, record) ? ROW_EITHER : ROW_DATA;
    if (words > numbers)
        return ROW_HEADING;
    if (is_caption(survey, record) && record + 1 < survey->end)
        return survey->numeric[0] ? ROW_HEADING : ROW_EITHER;
    return !survey->any_numeric && count_kind(survey, record, FIELD_WORD, true)
               ? ROW_HEADING
               : kind_of_numbers(survey, record);
}

static size_t count_distinct_names(const Record *record) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t j = 0; j < record->width; j++)
        if (*record->fields[j])
            g_hash_table_add(names, record->fields[j]);
    return g_hash_table_size(names);
}

/* R writes no name above its row names. */
static bool has_row_names(const Survey *survey, const Record *header) {
    for (const Record *row = header + 1; row < survey->end; row++)
        if (recurs(survey, row, 0) || (survey->numeric[0] && strpbrk(row->fields[0], ".,")))
            return false;
    return header->width + 1 == survey->width && header->width > 1;
}

typedef struct {
    const Record *header, *data;
    const Record *doubtful; /* the first row that may be data or not */
} Layout;

static Layout find_layout(const Survey *survey, bool may_have_titles) {
    Layout found = {.data = survey->records};
    for (size_t most = 0; found.data < survey->end; found.data++) {
        const Record *row = found.data;
        RowKind kind = kind_of_row(survey, row);
        if (kind == ROW_EITHER && !found.doubtful)
            found.doubtful = row;
        /* With only words to go by, no more than one row is taken for names. */
        if (kind == ROW_DATA || (found.header && !(survey->any_numeric && may_have_titles)) ||
            (kind == ROW_EITHER && (found.header || !may_have_titles || !is_caption(survey, row))))
            break;
        size_t names = count_distinct_names(row);
        bool is_title = !record_fits(row, survey->width) || kind == ROW_EITHER ||
                        (is_caption(survey, row) && 2 * names <= survey->width);
        bool wins_tie = !found.header || row->line > row[-1].line + 1; /* after a blank line */
        if ((!is_title || !may_have_titles) && names + wins_tie > most) {
            found.header = row;
            most = names;
        }
    }
    return found;
}

static bool choose_layout(const Survey *survey, const Input *input, Layout *layout) {
    HeaderChoice choice = input->options->header;
    bool guesses = g_strcmp0(input->options->skip, "none") != 0;
    *layout = choice > 0 ? (Layout){.header = survey->records} : find_layout(survey, guesses);
    const Record *above = layout->data > survey->records ? layout->data - 1 : NULL;
    const Record *doubtful = layout->header ? NULL : layout->doubtful;
    if (choice == HEADER_NO) {
        *layout = (Layout){.data = layout->header ?: doubtful ?: layout->data};
        return true;
    }
    if (!layout->header && above && !record_fits(above, survey->width) &&
        (has_row_names(survey, above) ||
         (input->sample->separator != ' ' && 2 * count_distinct_names(above) > survey->width)))
        layout->header = above;
    else if (!layout->header && choice == HEADER_YES && layout->data < survey->end)
        layout->header = layout->data;
    else if (doubtful && is_caption(survey, doubtful) && guesses)
        return lines_fail(input->lines, doubtful->line,
                          "'%s' may be a title or start a row of missing values; give --skip %zu "
                          "for a title, or --header no for a row",
                          excerpt(doubtful->fields[0]).text, doubtful->line);
    else if (doubtful && !is_caption(survey, doubtful))
        return lines_fail(input->lines, doubtful->line,
                          "the row that starts '%s' may be the header or data; give --header yes "
                          "or --header no",
                          excerpt(doubtful->fields[0]).text);
    if (layout->header)
        layout->data = layout->header + 1;
    return true;
}

static bool set_names(const Survey *survey, const Record *header, Input *input) {
    size_t width = survey->width, unnamed = width - MIN(header->width, width);
    if (input->options->header > 0 && header->line != (size_t)input->options->header)
        return lines_fail(input->lines, (size_t)input->options->header,
                          "the header's line is empty");
    if (!record_fits(header, width) && !has_row_names(survey, header))
        return lines_fail(input->lines, header->line,
                          "the header has %zu names, but the rows have %zu fields; if it is a "
                          "title, give --skip %zu",
                          header->width, width, header->line);
    for (size_t j = 0; j < width; j++) {
        const char *text = j < unnamed ? "" : header->fields[j - unnamed];
        if (j == 0 && g_str_has_prefix(text, "# ")) /* as NumPy writes a header */
            text += 2;
        if (!(input->dataset->schema.columns[j].name = g_utf8_normalize(text, -1, G_NORMALIZE_NFC)))
            return lines_fail(input->lines, header->line, "column %zu: '%s' " NOT_UTF8, j + 1,
                              excerpt(text).text);
    }
    return true;
}

static void take_layout(const Survey *survey, Layout layout, Input *input) {
    const Record *first = survey->records, *header = layout.header, *top = header ?: layout.data;
    /* A row of separators alone is a row of data below a header, but not below a title. */
    input->first_line = header                      ? header->line + 1
                        : top == first              ? 1
                        : layout.data < survey->end ? layout.data->line
                                                    : layout.data[-1].line + 1;
    if (top > first)
        dataset_note(input->dataset, "passed over %td title row%s from line %zu: '%s'", top - first,
                     top - first > 1 ? "s" : "", first->line, excerpt(first->fields[0]).text);
    if (header && !input->options->header && !has_models_names(survey, header) &&
        (!survey->any_numeric || count_kind(survey, header, FIELD_NUMBER, true)))
        dataset_note(input->dataset,
                     "took line %zu for the header; if it is data, give --header no", header->line);
}

bool header_read(Input *input, GError **error) {
    const Sample *sample = input->sample;
    const ReadOptions *options = input->options;
    g_auto(GStrv) missing = options->missing ? split_list(options->missing) : NULL;
    g_autofree bool *numeric = g_new(bool, sample->width);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) name_set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Survey survey = {sample->records, sample->records + sample->count,
                     sample->width,   missing,
                     numeric,         false,
                     names,           name_set,
                     values};
    if (options->known)
        learn_model(&survey, options->known);
    find_numeric_columns(&survey);
    schema_init(&input->dataset->schema, sample->width);
    Layout layout;
    lines_rewind(input->lines);
    if (choose_layout(&survey, input, &layout) &&
        (!layout.header || set_names(&survey, layout.header, input)))
        take_layout(&survey, layout, input);
    return lines_check(input->lines, error);
}
