#include "data/pairs.h"

#include "common/text.h"
#include "data/decimal.h"
#include "data/field.h"
#include "data/sample.h"
#include "data/source.h"

#include <math.h>

void pair_list_clear(PairList *list) {
    g_clear_pointer(&list->pairs, g_array_unref);
    g_clear_pointer(&list->relations, g_array_unref);
}

/* PSDLAB_EQUAL if the text says neither. */
static int8_t relation_of(const char *text) {
    double number = 0;
    g_autofree char *word =
        spelling_key(decimal_parse(text, &number, &(char){0}) ? number_exact(number).text : text);
    if (words_include("1|similar|same|yes|true", word))
        return PSDLAB_AT_MOST;
    return words_include("0|-1|dissimilar|different|no|false", word) ? PSDLAB_AT_LEAST
                                                                     : PSDLAB_EQUAL;
}

static bool add_pair(PairList *list, const Record *record, size_t rows, Lines *lines) {
    if (!record_fits(record, 3))
        return lines_fail(lines, record->line,
                          "%zu fields, but a pair is ROW, ROW, and similar or dissimilar",
                          record->width);
    double ends[2];
    for (size_t j = 0; j < 2; j++)
        if (!decimal_parse(record->fields[j], &ends[j], &(char){0}) || ends[j] != floor(ends[j]) ||
            ends[j] < 1 || ends[j] > (double)rows)
            return lines_fail(lines, record->line,
                              "'%s' is not a row of the data; its rows count from 1 to %zu",
                              excerpt(record->fields[j]).text, rows);
    int8_t relation = relation_of(record->fields[2]);
    if (relation == PSDLAB_EQUAL)
        return lines_fail(lines, record->line,
                          "'%s' is neither similar (1) nor dissimilar (0 or -1)",
                          excerpt(record->fields[2]).text);
    psdlab_pair pair = {(uint32_t)ends[0] - 1, (uint32_t)ends[1] - 1};
    g_array_append_val(list->pairs, pair);
    g_array_append_val(list->relations, relation);
    return true;
}

static bool is_heading(const Record *record) {
    for (size_t j = 0; j < record->width; j++)
        if (field_kind(record->fields[j]) == FIELD_NUMBER)
            return false;
    return true;
}

bool pairs_read(PairList *list, const char *path, size_t rows, GError **error) {
    *list = (PairList){g_array_new(false, false, sizeof(psdlab_pair)),
                       g_array_new(false, false, sizeof(int8_t))};
    g_autoptr(DataSource) source = data_source_of_file(path, error);
    if (!source)
        return false;
    g_autoptr(Lines) lines = data_source_lines(source, 0, error);
    g_autoptr(Sample) sample = lines ? sample_take(lines, NULL, error) : NULL;
    if (!sample)
        return false;
    g_autoptr(Records) records = records_new(lines, sample->delimiter);
    for (const Record *record; (record = records_next(records));)
        if (list->pairs->len || !is_heading(record))
            add_pair(list, record, rows, lines);
    return lines_check(lines, error) &&
           (list->pairs->len ||
            fail_input(error,
                       "%s: there are no pairs; each is two row numbers, and similar or dissimilar",
                       lines->name));
}
