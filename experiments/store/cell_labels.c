#include "store/cell_labels.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

char *label_of_dataset(const StoredCell *cell) {
    const char *dataset = cell_text(cell, "dataset");
    const char *original = cell_text(cell, "stands_in_for");
    return original && *original ? g_strdup_printf("%s (stand-in for %s)", dataset, original)
                                 : g_strdup(dataset);
}

static bool stays_distinct(const CellValue *value, int digits, const GPtrArray *others) {
    NumberText rounded = number_rounded(value->number, digits);
    for (guint i = 0; i < others->len; i++) {
        const CellValue *other = cell_value(others->pdata[i], value->key);
        if (other && other->number != value->number &&
            g_str_equal(number_rounded(other->number, digits).text, rounded.text))
            return false;
    }
    return true;
}

char *label_of_value(const StoredCell *cell, const char *key, const GPtrArray *others) {
    enum { FEWEST_DIGITS = 3, ALL_DIGITS = 17, LONGEST_UNROUNDED = 7 };
    if (g_str_equal(key, "dataset"))
        return label_of_dataset(cell);
    const CellValue *value = cell_value(cell, key);
    bool is_word = isnan(value->number);
    if (is_word || !strchr(value->text, '.') || strlen(value->text) <= LONGEST_UNROUNDED)
        return g_strdup(value->text);
    int digits = FEWEST_DIGITS;
    while (digits < ALL_DIGITS && !stays_distinct(value, digits, others))
        digits++;
    NumberText rounded = number_rounded(value->number, digits);
    return g_strdup(rounded.text);
}

char *label_on_one_line(const char *text) {
    char *line = g_utf8_make_valid(text, -1);
    for (char *c = line; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return line;
}

void label_append(GString *list, const char *item) {
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", item);
}

char *label_of_cell(const StoredCell *cell, const GPtrArray *cells) {
    GString *words = g_string_new(NULL);
    if (cells_differ(cells, "dataset"))
        label_append(words, cell_text(cell, "dataset"));
    label_append(words, cell_text(cell, "method"));
    for (guint i = 0; i < cell->values->len; i++) {
        const CellValue *value = cell->values->pdata[i];
        if (!value->given || !cell_sweeps(cell, value->key, cells))
            continue;
        g_autofree char *text = label_of_value(cell, value->key, cells);
        g_string_append_printf(words, ", %s=%s", value->key, text);
    }
    return g_string_free(words, false);
}
