/* The data starts at the first row that resembles those below it. The header is the fullest row
 * above that. Any doubtful row is left to the data, where a fault is an error and not a loss. */
#include "data/header.h"

#include "data/decimal.h"
#include "data/field.h"
#include "data/landmarks.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Sample *sample;
    bool *numeric; /* for each column: it holds mostly numbers */
    bool any_numeric;
    const Landmarks *known; /* NULL unless the file is read for a model */
} Survey;

static bool is_regular(const Survey *survey, const Record *record) {
    return record_fits(record, survey->sample->width);
}

static size_t count_kind(const Record *record, FieldKind kind) {
    size_t count = 0;
    for (size_t j = 0; j < record->width; j++)
        count += field_kind(record->fields[j]) == kind;
    return count;
}

/* Rows without any number have no say: they may all be titles. */
static void find_numeric_columns(Survey *survey) {
    const Sample *sample = survey->sample;
    g_autofree int *lead = g_new0(int, sample->width);
    for (size_t i = 0; i < sample->count; i++) {
        const Record *record = &sample->records[i];
        if (!is_regular(survey, record) || !count_kind(record, FIELD_NUMBER))
            continue;
        for (size_t j = 0; j < sample->width; j++) {
            FieldKind kind = field_kind(record->fields[j]);
            lead[j] += kind == FIELD_NUMBER ? 2 : kind == FIELD_WORD ? -1 : 0;
        }
    }
    for (size_t j = 0; j < sample->width; j++) {
        survey->numeric[j] = lead[j] > 0;
        survey->any_numeric |= survey->numeric[j];
    }
}

/* Whether the field is found again in its column. A repeated header does not count. */
static bool recurs(const Survey *survey, const Record *record, size_t column) {
    for (size_t i = 0; i < survey->sample->count; i++) {
        const Record *other = &survey->sample->records[i];
        if (other != record && is_regular(survey, other) &&
            !strcmp(other->fields[column], record->fields[column]) &&
            (!survey->any_numeric || count_kind(other, FIELD_NUMBER)))
            return true;
    }
    return false;
}

static bool has_recurring_word(const Survey *survey, const Record *record) {
    for (size_t j = 0; j < survey->sample->width; j++)
        if (!survey->numeric[j] && field_kind(record->fields[j]) == FIELD_WORD &&
            recurs(survey, record, j))
            return true;
    return false;
}

/* "Title,,," or "Rows:,150,,", as a spreadsheet pads them. */
static bool is_caption(const Survey *survey, const Record *record) {
    return field_kind(record->fields[0]) == FIELD_WORD &&
           record_fits(record, survey->sample->width > 2 ? 2 : 1);
}

/* Names such as wavelengths or years beside a word, or the 0, 1, 2, ... that pandas writes. */
static bool is_numbered_header(const Record *record) {
    double first = 0, previous = 0, step = 0, value = 0;
    size_t numbers = 0;
    for (size_t j = 0; j < record->width; j++) {
        if (!decimal_parse(record->fields[j], &value, &(char){0})) {
            if (numbers && !record_fits(record, j + 1))
                return false;
            continue;
        }
        if (++numbers == 1)
            first = value;
        else if (numbers == 2)
            step = value - previous;
        else if (fabs(value - previous - step) >= 0.1 * fabs(step))
            return false;
        previous = value;
    }
    return numbers >= 3 && (count_kind(record, FIELD_WORD) || (first == 0 && step == 1));
}

/* In a table of a few rows, that a word occurs once says nothing. */
static bool may_have_numbered_header(const Survey *survey, const Record *record) {
    enum { FEWEST_ROWS = 8 };
    return survey->sample->count >= FEWEST_ROWS && is_numbered_header(record);
}

static bool resembles_data(const Survey *survey, const Record *record) {
    if (!is_regular(survey, record)) /* a ragged row, which is to be refused */
        return 2 * count_kind(record, FIELD_NUMBER) >= MAX(record->width, survey->sample->width);
    if (survey->known && landmarks_show_header(survey->known, record))
        return false;
    if (survey->known &&
        (landmarks_show_data(survey->known, record) ||
         (!count_kind(record, FIELD_WORD) && !may_have_numbered_header(survey, record))))
        return true;
    size_t values = 0, words = 0;
    for (size_t j = 0; j < survey->sample->width; j++) {
        if (survey->numeric[j] && field_kind(record->fields[j]) == FIELD_WORD)
            words++;
        else if (survey->numeric[j] && *record->fields[j])
            values++;
    }
    if (!values && words > 1)
        return false;
    return has_recurring_word(survey, record) ||
           (values && values >= words && !is_caption(survey, record) &&
            !may_have_numbered_header(survey, record));
}

static size_t count_distinct_names(const Record *record) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t j = 0; j < record->width; j++)
        if (*record->fields[j])
            g_hash_table_add(names, record->fields[j]);
    return g_hash_table_size(names);
}

/* The row of names above record `end`, as against group names or units; or NULL. */
static const Record *fullest_row(const Survey *survey, size_t end) {
    const Record *fullest = NULL;
    size_t most = 0;
    for (const Record *row = survey->sample->records; row < survey->sample->records + end; row++) {
        size_t names = count_distinct_names(row);
        bool lone_title = is_caption(survey, row) && 2 * names <= survey->sample->width;
        bool wins_tie = !fullest || row->line > row[-1].line + 1; /* it follows a blank line */
        if (is_regular(survey, row) && !lone_title && names + wins_tie > most) {
            fullest = row;
            most = names;
        }
    }
    return fullest;
}

static size_t first_full_row(const Survey *survey) {
    size_t i = 0;
    while (i < survey->sample->count && (!is_regular(survey, &survey->sample->records[i]) ||
                                         is_caption(survey, &survey->sample->records[i])))
        i++;
    return i;
}

/* The index of the first record of data, and the header if there is one of the table's width. */
static size_t find_data(const Survey *survey, HeaderChoice choice, const Record **header) {
    const Sample *sample = survey->sample;
    size_t start = 0, full = first_full_row(survey);
    while (start < sample->count && !resembles_data(survey, &sample->records[start]))
        start++;
    if (choice == HEADER_NO)
        return MIN(start, full);
    /* With only words to go by, no more than one row is taken for names. */
    if (!survey->any_numeric)
        start = MIN(start, full + 1);
    if (choice == HEADER_YES && full < sample->count)
        start = MAX(start, full + 1);
    *header = fullest_row(survey, start);
    if (!*header)
        return start;
    size_t below = (size_t)(*header - sample->records) + 1;
    const Record *units = &sample->records[below];
    return below + (below < start && is_regular(survey, units) && !count_kind(units, FIELD_NUMBER));
}

/* R writes no name above its row names. */
static bool has_row_names(const Survey *survey, size_t start) {
    for (size_t i = start; i < survey->sample->count; i++) {
        const Record *record = &survey->sample->records[i];
        if (recurs(survey, record, 0) || (survey->numeric[0] && strpbrk(record->fields[0], ".,")))
            return false;
    }
    return true;
}

static bool set_names(Schema *schema, const Record *header, const char *name, GError **error) {
    size_t unnamed = schema->width - MIN(header->width, schema->width);
    for (size_t j = 0; j < schema->width; j++) {
        const char *text = j < unnamed ? "" : header->fields[j - unnamed];
        if (j == 0 && g_str_has_prefix(text, "# ")) /* as NumPy writes a header */
            text += 2;
        if (!(schema->columns[j].name = g_utf8_normalize(text, -1, G_NORMALIZE_NFC)))
            return fail_input(error, "%s:%zu: column %zu: '%s' " NOT_UTF8, name, header->line,
                              j + 1, excerpt(text).text);
    }
    return true;
}

static void note_layout(const Survey *survey, const Record *header, size_t start,
                        Dataset *dataset) {
    const Record *first = survey->sample->records, *data = first + start;
    const Record *top = header ? header : data;
    if (top > first)
        dataset_note(dataset, "passed over %td title row%s from line %zu: '%s'", top - first,
                     top - first > 1 ? "s" : "", first->line, excerpt(first->fields[0]).text);
    if (header && header + 1 < data)
        dataset_note(dataset, "passed over line %zu, a row of units or notes below the header",
                     header[1].line);
    if (header && !(survey->known && landmarks_show_header(survey->known, header)) &&
        (!survey->any_numeric || count_kind(header, FIELD_NUMBER)))
        dataset_note(dataset, "took line %zu for the header, not for data", header->line);
}

size_t header_read(const Sample *sample, const ReadOptions *options, Dataset *dataset,
                   const char *name, GError **error) {
    g_autofree bool *numeric = g_new(bool, sample->width);
    g_autoptr(Landmarks) known = options->known ? landmarks_new(options->known) : NULL;
    HeaderChoice choice = options->header;
    Survey survey = {.sample = sample, .numeric = numeric, .known = known};
    find_numeric_columns(&survey);
    const Record *header = NULL;
    size_t start = find_data(&survey, choice, &header);
    if (!header && start && choice != HEADER_NO) {
        const Record *above = &sample->records[start - 1];
        if (above->width + 1 == sample->width && above->width > 1 &&
            has_row_names(&survey, start)) {
            header = above;
        } else if (sample->delimiter != ' ' && 2 * count_distinct_names(above) > sample->width) {
            fail_input(error, "%s:%zu: the header has %zu names, but the rows have %zu fields",
                       name, above->line, above->width, sample->width);
            return 0;
        }
    }
    schema_init(&dataset->schema, sample->width);
    if (header && !set_names(&dataset->schema, header, name, error))
        return 0;
    note_layout(&survey, header, start, dataset);
    return start < sample->count ? sample->records[start].line
                                 : sample->records[sample->count - 1].line + 1;
}
