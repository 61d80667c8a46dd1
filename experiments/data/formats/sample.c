#include "data/formats/sample.h"

#include "text/field.h"

#include <string.h>

enum { FEWEST_RECORDS = 12, ENOUGH_BYTES = 1 << 18 };

typedef struct {
    char mark;
    const char *name, *format;
} Separator;

/* A tie goes to the earlier one. */
static const Separator separators[] = {
    {'\t', "tab", "tab-separated text"},    {';', "semicolon", "semicolon-separated text"},
    {',', "comma", "comma-separated text"}, {'|', "bar", "bar-separated text"},
    {' ', "space", "space-separated text"}, {0}};

void sample_free(Sample *sample) {
    for (size_t i = 0; i < sample->count; i++)
        g_strfreev(sample->records[i].fields);
    g_free(sample);
}

/* 0 if no record has two fields. */
static size_t commonest_width(const Sample *sample) {
    size_t best = 0, most = 0;
    for (size_t i = 0; i < sample->count; i++) {
        size_t width = sample->records[i].width, count = 0;
        for (size_t k = 0; k < sample->count; k++)
            count += sample->records[k].width == width;
        if (width > 1 && (count > most || (count == most && width > best))) {
            best = width;
            most = count;
        }
    }
    return best;
}

/* Stops at a fault, which the full reading meets again if the separator is the right one. */
static Sample *split_by(Lines *lines, const Separator *separator) {
    Sample *sample = g_new0(Sample, 1);
    sample->separator = separator->mark;
    sample->format = separator->format;
    lines_rewind(lines);
    g_autoptr(Records) records = records_new(lines, separator->mark);
    for (const Record *record; sample->count < MOST_RECORDS && (record = records_next(records));) {
        if (record_fits(record, 0))
            continue;
        Record *copy = &sample->records[sample->count++];
        *copy = (Record){g_new0(char *, record->width + 1), NULL, record->width, record->line};
        for (size_t j = 0; j < record->width; j++)
            copy->fields[j] = g_strdup(record->fields[j]);
        if (sample->count >= FEWEST_RECORDS && lines->offset > ENOUGH_BYTES)
            break;
    }
    sample->width = commonest_width(sample);
    return sample;
}

/* The wrong separator leaves the right one inside words: "5;2" of "1,5;2,5", "kg,a" of "5 kg,a". */
static size_t oddness(const char *field, char separator) {
    if (field_kind(field) != FIELD_WORD)
        return 0;
    if (separator == ' ')
        return strpbrk(field, ",;|") ? 2 : 1;
    return strpbrk(field, "\t;|") && strpbrk(field, "0123456789") ? 2 : 1;
}

/* The right separator gives rows of one width, and leaves numbers whole. */
static double suitability(const Sample *sample) {
    size_t regular = 0, odd = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const Record *record = &sample->records[i];
        if (record->width != sample->width)
            continue;
        regular++;
        for (size_t j = 0; j < record->width; j++)
            odd += oddness(record->fields[j], sample->separator);
    }
    if (!regular)
        return 0;
    double score = (double)regular / (double)sample->count *
                   (3 - (double)odd / (double)(regular * sample->width));
    /* Spaces also occur inside fields, so they must do clearly better. */
    return sample->separator == ' ' ? 0.95 * score : score;
}

static bool last_column_is_empty(const Sample *sample) {
    for (size_t i = 0; i < sample->count; i++) {
        const Record *record = &sample->records[i];
        if (record->width >= sample->width && *record->fields[sample->width - 1])
            return false;
    }
    return true;
}

/* At such a width, empty last fields are missing values and not a trailing separator. */
static bool is_known_width(const Schema *known, size_t width) {
    return known && (width == known->width ||
                     (width + 1 == known->width && schema_label(known) != NO_COLUMN));
}

static bool has_one_input(const Schema *known) {
    size_t inputs = 0;
    for (size_t j = 0; known && j < known->width; j++)
        inputs += column_features(&known->columns[j]) > 0;
    return inputs == 1;
}

Sample *sample_take(Lines *lines, const ReadOptions *options, GError **error) {
    const Schema *known = options->known;
    g_autoptr(Sample) best = NULL;
    g_autoptr(GError) fault = NULL;
    double best_score = 0;
    size_t first_line = 0;
    for (const Separator *separator = separators; separator->mark; separator++) {
        if (options->separator && !g_str_equal(options->separator, separator->name))
            continue;
        g_autoptr(Sample) sample = split_by(lines, separator);
        double score = suitability(sample);
        if (sample->count)
            first_line = sample->records[0].line;
        if (score > best_score) {
            g_clear_pointer(&best, sample_free);
            best = g_steal_pointer(&sample);
            best_score = score;
        }
        if (!fault)
            lines_check(lines, &fault);
    }
    while (best && best->width && !is_known_width(known, best->width) && last_column_is_empty(best))
        best->width--;
    if (!best && first_line && has_one_input(known)) {
        best = split_by(lines, &separators[2]);
        best->width = 1;
    }
    if (best && best->width + has_one_input(known) > 1)
        return g_steal_pointer(&best);
    if (fault)
        g_propagate_error(error, g_steal_pointer(&fault));
    else if (!first_line)
        fail_input(error, "%s: the file is empty", lines->name);
    else
        fail_input(error,
                   "%s:%zu: only one column; expected features and a label, with commas, "
                   "semicolons, tabs, bars or spaces between them",
                   lines->name, first_line);
    return NULL;
}
