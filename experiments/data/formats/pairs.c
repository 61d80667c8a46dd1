#include "data/formats/pairs.h"

#include "base/text.h"
#include "data/formats/sample.h"
#include "text/decimal.h"
#include "text/field.h"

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

#define EMPTY_ROW UINT32_MAX

/* `places` has the data's row for each of the file's `rows`. */
static bool add_pair(PairList *list, const Record *record, const uint32_t *places, size_t rows,
                     Lines *lines) {
    if (!record_fits(record, 3))
        return lines_fail(lines, record->line,
                          "%zu field%s, but a pair is ROW, ROW, and similar or dissimilar",
                          record->width, record->width > 1 ? "s" : "");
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
    psdlab_pair pair = {places[(size_t)ends[0] - 1], places[(size_t)ends[1] - 1]};
    if (pair.first == EMPTY_ROW || pair.second == EMPTY_ROW)
        return false;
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

bool pairs_read(PairList *list, DataFile file, const char *encoding, Dataset *data,
                GError **error) {
    *list = (PairList){g_array_new(false, false, sizeof(psdlab_pair)),
                       g_array_new(false, false, sizeof(int8_t))};
    g_autoptr(Lines) lines = lines_open(file, encoding, error);
    g_autoptr(Sample) sample = lines ? sample_take(lines, &(ReadOptions){0}, error) : NULL;
    if (!sample)
        return false;
    size_t rows = data->rows + data->left_out_rows->len, left_out = 0;
    g_autofree uint32_t *places = g_new0(uint32_t, rows);
    for (guint i = 0; i < data->left_out_rows->len; i++)
        places[g_array_index(data->left_out_rows, size_t, i)] = EMPTY_ROW;
    for (uint32_t row = 0, place = 0; row < rows; row++)
        places[row] = places[row] ? EMPTY_ROW : place++;
    lines_rewind(lines);
    g_autoptr(Records) records = records_new(lines, sample->separator);
    for (const Record *record; (record = records_next(records));)
        if (!record_fits(record, 0) && (list->pairs->len || !is_heading(record)))
            left_out += !add_pair(list, record, places, rows, lines);
    if (left_out)
        dataset_note(data, "left out %zu pair%s with a row that holds no values", left_out,
                     left_out > 1 ? "s" : "");
    return lines_check(lines, error) &&
           (list->pairs->len ||
            fail_input(error,
                       "%s: there are no pairs; each is two row numbers, and similar or dissimilar",
                       lines->name));
}
