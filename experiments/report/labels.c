#include "report/labels.h"

#include "common/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name, *label;
} Wording;

static const Wording symbols[] = {
    {"alpha", "α"},  {"c", "C"},  {"eta", "η"},   {"gamma", "γ"},
    {"lambda", "λ"}, {"mu", "μ"}, {"sigma", "σ"}, {NULL, NULL},
};

static const Wording quantities[] = {
    {"test_mse", "Test mean squared error"},
    {"train_mse", "Training mean squared error"},
    {"error", "Classification error"},
    {"nmi", "Normalised mutual information"},
    {"excess", "Excess cost f − f*"},
    {"seconds", "Time (s)"},
    {"dataset", "Data set"},
    {"dim", "Dimension"},
    {"pairs", "Constraints"},
    {"theorem1", "Theorem 1's bound"},
    {"theorem2", "Theorem 2's recursion"},
    {"theorem3", "Theorem 3's limit"},
    {"slope", "Log-log slope of f − f*"},
    {"memory", "Memory (bytes)"},
    {"train", "Observations"},
    {"tol", "Tolerance"},
    {NULL, NULL},
};

static const char *look_up(const Wording *table, const char *name) {
    while (table->name && g_ascii_strcasecmp(table->name, name) != 0)
        table++;
    return table->label;
}

char *label_of_quantity(const char *name) {
    const char *known = look_up(symbols, name);
    if (!known)
        known = look_up(quantities, name);
    if (known)
        return g_strdup(known);
    char *label = g_strdelimit(g_strdup(name), "_", ' ');
    label[0] = g_ascii_toupper(label[0]);
    return label;
}

char *label_of_x_axis(const FigureSpec *spec) {
    if (spec->x_axis.label)
        return g_strdup(spec->x_axis.label);
    return spec->type == FIGURE_SHAPES ? g_strdup("Coordinate 1") : label_of_quantity(spec->x);
}

char *label_of_y_axis(const FigureSpec *spec) {
    if (spec->y_axis.label)
        return g_strdup(spec->y_axis.label);
    if (spec->type == FIGURE_SHAPES)
        return g_strdup("Coordinate 2");
    g_autofree char *metric = label_of_quantity(spec->y[0]);
    return g_strconcat(metric, spec->percent ? " (%)" : "", NULL);
}

const char *label_of_key(const char *key) {
    const char *symbol = look_up(symbols, key);
    return symbol ? symbol : key;
}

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
