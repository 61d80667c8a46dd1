#include "figures/labels.h"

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
    {"balanced_error", "Balanced error"},
    {"macro_f1", "Macro F1"},
    {"recall_at_k", "Recall@k"},
    {"map_at_r", "MAP@R"},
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
    {"guaranteed_slope", "Slope guaranteed by Table 1"},
    {"gradient_norm", "Norm of the gradient"},
    {"passes", "Passes over the data"},
    {"tuning_seconds", "Tuning time (s)"},
    {"tuned_c", "Tuned C"},
    {"converged", "Fraction converged"},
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
