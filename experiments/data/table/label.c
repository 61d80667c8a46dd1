#include "data/table/label.h"

#include "data/table/column_types.h"

enum { FEW_CLASSES = 10, FEW_GRADES = 20 };

/* True for measurements, and for values that seldom repeat. */
static bool is_no_class(const Profile *profile) {
    bool seldom_repeats = 2 * profile->distinct > profile->count;
    return profile->whole
               ? seldom_repeats && profile->distinct > FEW_CLASSES
               : (seldom_repeats && profile->distinct > 2) || profile->distinct > FEW_GRADES;
}

static bool is_named_as_label(const Cells *cells, size_t column) {
    return is_usual_label_name(cells->columns[column].schema->columns[column].name);
}

static bool has_text(const Cells *cells, size_t column) {
    return 2 * cells->columns[column].word_cells > cells->rows &&
           2 * cells_profile(cells, column).texts > cells->rows;
}

/* The first column but the label that could hold classes, and passes `test` if there is one. */
static size_t first_candidate(const Cells *cells, bool (*test)(const Cells *, size_t)) {
    for (size_t j = 0; j < cells->width; j++) {
        if (j == cells->label || cells->columns[j].schema->columns[j].included ||
            (test && !test(cells, j)))
            continue;
        Profile profile = cells_profile(cells, j);
        if (profile.distinct > 1 && profile.distinct < cells->rows && profile.whole &&
            !is_no_class(&profile))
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

/* Refuses the last column if it is plainly no class, or if another more likely is the class. */
static bool check_last_column(const Cells *cells, const Profile *profile, LabelType type,
                              GError **error) {
    const Schema *schema = cells->columns[0].schema;
    size_t named = first_candidate(cells, is_named_as_label),
           text = first_candidate(cells, has_text);
    size_t label = cells->label, likely = named != NO_COLUMN ? named : text;
    ColumnTitle title = column_title(schema, label);
    if (type == LABEL_CLASS && is_no_class(profile)) {
        if (likely == NO_COLUMN)
            likely = first_candidate(cells, NULL);
        return fail_input(
            error,
            "%s: the last column, %s, is no class: it has %zu different values in "
            "%zu rows, and %s %s. Choose the class with --label, or `label` in a config",
            cells->name, title.text, profile->distinct, cells->rows,
            likely == NO_COLUMN ? "no other column" : column_title(schema, likely).text,
            likely == NO_COLUMN ? "looks like one" : "is the likely one");
    }
    bool has_rival = schema->columns[label].name
                         ? named != NO_COLUMN && !is_named_as_label(cells, label)
                         : only_first_column_is_text(cells, text);
    return !has_rival || fail_input(error,
                                    "%s: the class is more likely %s than the last one, %s; give "
                                    "--label %zu or --label %zu",
                                    cells->name, column_title(schema, likely).text, title.text,
                                    likely + 1, label + 1);
}

/* Nobody has said that this column is the label. */
static bool is_guessed(const Input *input) {
    return !input->options->label && !input->dataset->labels_apart && !input->sparse &&
           schema_label(&input->dataset->schema) != input->declared_label;
}

static bool check_label(const Cells *cells, const Input *input, const Profile *profile,
                        LabelType type, GError **error) {
    const ReadOptions *options = input->options;
    const Words *words = &cells->columns[cells->label];
    size_t labelled = cells->rows - words->empty_cells;
    for (guint i = 0; i < word_count(words); i++)
        if (type == LABEL_CLASS ? word_at(words, i)->is_missing
                                : word_at(words, i)->kind == FIELD_MISSING)
            labelled -= word_at(words, i)->count;
    ColumnTitle title = column_title(words->schema, words->column);
    if (!labelled)
        return fail_input(error, "%s: %s has no values; choose another label with --label",
                          cells->name, title.text);
    if (!is_guessed(input))
        return true;
    if (!options->keep_unlabelled && 2 * labelled < cells->rows - cells->blanks.kept)
        return fail_input(error,
                          "%s: the last column, %s, is empty in most rows; choose the label with "
                          "--label, even if it is this one",
                          cells->name, title.text);
    return options->label_type == LABEL_NUMBER || check_last_column(cells, profile, type, error);
}

bool label_decide(Cells *cells, Input *input, LabelType *type, GError **error) {
    const ReadOptions *options = input->options;
    const Words *words = &cells->columns[cells->label];
    Column *column =
        words->column == NO_COLUMN ? &(Column){0} : &input->dataset->schema.columns[words->column];
    Profile profile = cells_profile(cells, cells->label);
    bool is_numeric = column->declared == DECLARED_NUMBER;
    bool may_be_target = is_numeric || (!column->declared && profile.numbers > profile.texts);
    bool is_measured = may_be_target && (is_numeric ? profile.distinct > FEW_CLASSES
                                                    : !profile.whole && is_no_class(&profile));
    bool is_target = may_be_target && (is_no_class(&profile) || profile.distinct > MANY_CLASSES ||
                                       (is_numeric && (column->included || profile.distinct > 2)));
    *type = options->label_type != LABEL_EITHER ? options->label_type
            : is_target                         ? LABEL_NUMBER
                                                : LABEL_CLASS;
    if (*type == LABEL_CLASS && is_measured && !options->label && !is_guessed(input)) {
        if (!options->label_optional)
            return fail_input(
                error,
                "%s: the labels are no classes, but %zu different numbers in %zu rows; "
                "`fit --method sgd` learns to predict them, and --label takes a "
                "column for classes",
                cells->name, profile.distinct, cells->rows);
        *type = LABEL_NUMBER;
    }
    g_autoptr(GError) doubt = NULL;
    if (check_label(cells, input, &profile, *type, &doubt)) {
        if (*type == LABEL_CLASS && is_guessed(input) && !profile.texts &&
            profile.distinct > MANY_CLASSES)
            dataset_note(input->dataset,
                         "the %zu different numbers in %s are taken for classes; if it is not the "
                         "class, choose that with --label, or `label` in a config",
                         profile.distinct, column_title(words->schema, words->column).text);
        return true;
    }
    if (!options->label_optional || options->label)
        return fail_input(error, "%s", doubt->message);
    column->role = input->dataset->labels_apart || input->sparse ? COLUMN_LEFT_OUT
                   : column->declared >= DECLARED_VALUES         ? COLUMN_CATEGORY
                                                                 : COLUMN_NUMBER;
    cells->label = NO_COLUMN;
    dataset_note(input->dataset, "read without a label. %s", doubt->message);
    return true;
}
