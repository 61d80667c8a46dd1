#include "data/table/label.h"

#include "base/text.h"
#include "data/table/column_types.h"
#include "data/table/names.h"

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
        if (j == cells->label || j == cells->group ||
            cells->columns[j].schema->columns[j].included || (test && !test(cells, j)))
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
static bool check_last_column(const Cells *cells, const Profile *profile, bool is_unfit,
                              GError **error) {
    const Schema *schema = cells->columns[0].schema;
    size_t named = first_candidate(cells, is_named_as_label),
           text = first_candidate(cells, has_text);
    size_t label = cells->label, likely = named != NO_COLUMN ? named : text;
    ColumnTitle title = column_title(schema, label);
    if (is_unfit) {
        if (likely == NO_COLUMN)
            likely = first_candidate(cells, NULL);
        return fail_input(
            error,
            "%s: the last column, %s, is no class: it has %zu different values in "
            "%zu rows, and %s %s. Choose the class with --label, or `label` in a config%s",
            cells->name, title.text, profile->distinct, cells->rows,
            likely == NO_COLUMN ? "no other column" : column_title(schema, likely).text,
            likely == NO_COLUMN ? "looks like one" : "is the likely one",
            profile->numbers > profile->texts ? "; `fit --method sgd` learns to predict a number"
                                              : "");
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

static bool is_for_pairs(const ReadOptions *options) {
    return options->label_optional && options->keep_unlabelled;
}

static bool check_label(const Cells *cells, const Input *input, const Profile *profile,
                        LabelType type, bool is_unfit, GError **error) {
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
    const char *name = words->schema->columns[words->column].name;
    bool is_named = name_says_class(name) || is_usual_label_name(name);
    if (input->label_groups && name && !is_named && g_strcmp0(options->group, "label") != 0)
        return fail_input(error,
                          "%s: the last column, %s, is the group; choose the label with --label, "
                          "even if it is this one",
                          cells->name, title.text);
    if (is_for_pairs(options) && !is_named && profile->texts <= profile->numbers)
        return fail_input(error,
                          "%s: the last column, %s, is a feature, as pairs need no label; if it is "
                          "one, give --label %zu",
                          cells->name, title.text, words->column + 1);
    return options->label_type == LABEL_NUMBER ||
           check_last_column(cells, profile, is_unfit, error);
}

/* What a label's values are. Only a count tells the two in the middle apart. */
typedef enum { CLASSES, LIKELY_CLASSES, LIKELY_TARGETS, TARGETS, CONTINUOUS } Nature;

static Nature nature_of(const Column *column, const char *name, const Profile *profile,
                        bool was_chosen) {
    bool is_numeric = column->declared == DECLARED_NUMBER;
    if (!is_numeric && (column->declared || profile->numbers <= profile->texts))
        return CLASSES;
    /* Classes may be many and small, but then they are numbered with few gaps, and some recur. */
    bool may_be_numbering = profile->whole && 10 * profile->distinct < 9 * profile->count &&
                            (name_says_class(name) ||
                             profile->greatest - profile->least < 2 * (double)profile->distinct);
    if ((is_no_class(profile) && !may_be_numbering) ||
        (name_says_quantity(name) && profile->distinct > FEW_GRADES) ||
        (is_numeric && !was_chosen && profile->distinct > FEW_CLASSES))
        return CONTINUOUS;
    if (is_numeric ? column->included || profile->distinct > 2
                   : name_says_quantity(name) && profile->distinct > 2)
        return TARGETS;
    if (name_says_class(name))
        return CLASSES;
    return is_no_class(profile) || profile->distinct > MANY_CLASSES ? LIKELY_TARGETS
                                                                    : LIKELY_CLASSES;
}

static void note_label(const Cells *cells, const Input *input, size_t numbers_as_classes) {
    ColumnTitle title = column_title(
        &input->dataset->schema,
        input->dataset->labels_apart ? NO_COLUMN : cells->columns[cells->label].column);
    if (is_guessed(input) && is_for_pairs(input->options))
        dataset_note(input->dataset,
                     "%s is taken for the label, and is no feature; --label none makes it one",
                     title.text);
    else if (numbers_as_classes)
        dataset_note(input->dataset,
                     "the %zu different numbers in %s are taken for classes; if they are a "
                     "quantity, `fit --method sgd` learns to predict it%s",
                     numbers_as_classes, title.text,
                     is_guessed(input)
                         ? ", and --label, or `label` in a config, chooses another column"
                         : "");
}

bool label_decide(Cells *cells, Input *input, LabelType *type, GError **error) {
    const ReadOptions *options = input->options;
    Dataset *dataset = input->dataset;
    const Words *words = &cells->columns[cells->label];
    Column *column =
        words->column == NO_COLUMN ? &(Column){0} : &dataset->schema.columns[words->column];
    Profile profile = cells_profile(cells, cells->label);
    bool is_stated =
        input->label_is_categorical || (column->included && column->declared == DECLARED_TEXT);
    Nature nature = is_stated || options->wants_classes
                        ? CLASSES
                        : nature_of(column, dataset->labels_apart ? NULL : column->name, &profile,
                                    options->label);
    dataset->task_is_guessed = nature == LIKELY_CLASSES || nature == LIKELY_TARGETS;
    *type = options->label_type != LABEL_EITHER ? options->label_type
            : nature >= LIKELY_TARGETS          ? LABEL_NUMBER
                                                : LABEL_CLASS;
    if (*type == LABEL_CLASS && nature == CONTINUOUS && !is_guessed(input)) {
        if (!options->label_optional)
            return fail_input(
                error,
                "%s: the labels are no classes, but %zu different numbers in %zu rows; "
                "`fit --method sgd` learns to predict them, and --categorical %s takes them for "
                "classes",
                cells->name, profile.distinct, cells->rows,
                dataset->labels_apart || words->column == NO_COLUMN
                    ? "label"
                    : number_exact((double)words->column + 1).text);
        *type = LABEL_NUMBER;
    }
    bool has_classes = *type == LABEL_CLASS;
    bool is_unfit = has_classes && !is_stated && (nature == CONTINUOUS || is_no_class(&profile));
    g_autoptr(GError) doubt = NULL;
    if (check_label(cells, input, &profile, *type, is_unfit, &doubt)) {
        bool may_be_quantity = nature == LIKELY_TARGETS || (nature == TARGETS && !column->declared);
        note_label(cells, input, has_classes && may_be_quantity ? profile.distinct : 0);
        return true;
    }
    if (!options->label_optional || options->label)
        return fail_input(error, "%s", doubt->message);
    column->role = dataset->labels_apart || input->sparse ? COLUMN_LEFT_OUT
                   : column->declared >= DECLARED_VALUES  ? COLUMN_CATEGORY
                                                          : COLUMN_NUMBER;
    cells->label = NO_COLUMN;
    dataset_note(dataset, "read without a label. %s", doubt->message);
    return true;
}
