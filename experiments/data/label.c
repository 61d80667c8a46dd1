#include "data/label.h"

#include "data/column_types.h"
#include "data/growth.h"
#include "data/levels.h"

#include <math.h>

bool is_no_class(const Profile *profile) {
    enum { FEW_CLASSES = 10, FEW_GRADES = 20 };
    size_t distinct = profile->distinct_numbers + profile->distinct_words;
    bool seldom_repeats = 2 * distinct > profile->numbers + profile->word_cells;
    return profile->whole ? seldom_repeats && distinct > FEW_CLASSES
                          : (seldom_repeats && distinct > 2) || distinct > FEW_GRADES;
}

bool is_usual_label_name(const char *name) {
    static const char *const usual[] = {"class", "label", "target", "species", "diagnosis", NULL};
    g_autofree char *key = spelling_key(name ? name : "");
    return g_strv_contains(usual, key);
}

static bool is_named_as_label(const Cells *cells, size_t column) {
    return is_usual_label_name(cells->schema->columns[column].name);
}

LabelType label_likely_type(const Cells *cells, size_t label) {
    Profile profile = cells_profile(cells, label);
    bool many_values = is_no_class(&profile) || profile.distinct_numbers > MANY_CLASSES;
    return many_values && profile.numbers > profile.word_cells &&
                   cells->schema->columns[label].declared != DECLARED_CATEGORY
               ? LABEL_NUMBER
               : LABEL_CLASS;
}

static bool has_text(const Cells *cells, size_t column) {
    return 2 * cells->tallies[column].word_cells > cells->rows;
}

static bool is_any_column(const Cells *cells G_GNUC_UNUSED, size_t column G_GNUC_UNUSED) {
    return true;
}

/* The first column but `label` that passes `test` and could hold classes. */
static size_t first_candidate(const Cells *cells, size_t label,
                              bool (*test)(const Cells *, size_t)) {
    for (size_t j = 0; j < cells->width; j++) {
        if (j == label || !test(cells, j))
            continue;
        Profile profile = cells_profile(cells, j);
        size_t distinct = profile.distinct_numbers + profile.distinct_words;
        if (distinct > 1 && distinct < cells->rows && profile.whole && !is_no_class(&profile))
            return j;
    }
    return NO_COLUMN;
}

/* Many UCI files have no header, the class first, and features that are small whole numbers. */
static bool only_first_column_is_text(const Cells *cells, size_t text) {
    for (size_t j = 0; j < cells->width; j++)
        if (j != text && has_text(cells, j))
            return false;
    return text == 0 || (text == 1 && column_identifies_rows(cells, 0));
}

bool label_check_default(const Cells *cells, size_t label, LabelType type, GError **error) {
    Profile profile = cells_profile(cells, label);
    size_t named = first_candidate(cells, label, is_named_as_label);
    size_t text = first_candidate(cells, label, has_text);
    size_t likely = named != NO_COLUMN ? named : text;
    ColumnTitle title = column_title(cells->schema, label);
    if (type == LABEL_CLASS && is_no_class(&profile)) {
        if (likely == NO_COLUMN)
            likely = first_candidate(cells, label, is_any_column);
        g_autofree char *advice =
            likely == NO_COLUMN
                ? g_strdup("no other column looks like one")
                : g_strdup_printf("%s is the likely one", column_title(cells->schema, likely).text);
        return fail_input(error,
                          "%s: the last column, %s, is no class: it has %zu different values in "
                          "%zu rows, and %s. Choose the class with --label, or `label` in a config",
                          cells->name, title.text,
                          profile.distinct_numbers + profile.distinct_words, cells->rows, advice);
    }
    bool has_rival = cells->schema->columns[label].name
                         ? named != NO_COLUMN && !is_named_as_label(cells, label)
                         : only_first_column_is_text(cells, text);
    if (!has_rival)
        return true;
    return fail_input(error,
                      "%s: the class is more likely %s than the last one, %s. Choose it with "
                      "`label`: %zu or %zu",
                      cells->name, column_title(cells->schema, likely).text, title.text, likely + 1,
                      label + 1);
}

bool label_check_words(const Cells *cells, size_t label, LabelType type, GError **error) {
    const GPtrArray *words = cells->tallies[label].words;
    const Word *stray =
        words && type == LABEL_NUMBER ? words->pdata[0] : column_stray_word(cells, label);
    return !stray || cells_refuse(cells, stray->line, label, stray->text,
                                  type == LABEL_NUMBER
                                      ? "is not a finite number, which the label must be here"
                                      : "is a stray among labels that are numbers",
                                  error);
}

bool label_extract(Cells *cells, size_t label, LabelType type, bool keep_unlabelled,
                   Dataset *dataset, GError **error) {
    size_t rows = cells->rows - (keep_unlabelled ? 0 : cells->tallies[label].missing);
    if (!(type == LABEL_CLASS
              ? array_resize(&dataset->classes, rows, sizeof(uint32_t), cells->name, error)
              : array_resize(&dataset->targets, rows, sizeof(double), cells->name, error)))
        return false;
    if (type == LABEL_CLASS)
        levels_assign(cells, label, dataset->class_names, dataset);
    for (size_t row = 0, kept = 0; row < cells->rows; row++) {
        double value = *cell_at(cells, row, label);
        if (isnan(value) && !keep_unlabelled)
            continue;
        if (type == LABEL_CLASS)
            dataset->classes[kept++] = isnan(value) ? NO_CLASS : (uint32_t)value;
        else
            dataset->targets[kept++] = value;
    }
    return true;
}
