#include "data/reader.h"

#include "common/text.h"
#include "data/block.h"
#include "data/column_types.h"
#include "data/encode.h"
#include "data/growth.h"
#include "data/label.h"

#include <math.h>

static bool leave_out_ignored(Input *input, GError **error) {
    Schema *schema = &input->dataset->schema, own = *schema;
    own.width -= input->labels != NULL;
    g_auto(GStrv) ignored = split_list(input->options->ignore ? input->options->ignore : "");
    for (char **name = ignored; *name; name++) {
        size_t column = 0;
        if (!**name)
            continue;
        if (!schema_find(&own, *name, &column, error))
            return false;
        schema->columns[column].role = COLUMN_LEFT_OUT;
    }
    return true;
}

static size_t default_label(const Input *input) {
    const Schema *schema = &input->dataset->schema;
    size_t label = input->declared_label;
    if (label != NO_COLUMN && schema->columns[label].role != COLUMN_LEFT_OUT) {
        if (label + 1 < schema->width)
            dataset_note(input->dataset, "the label is %s", column_title(schema, label).text);
        return label;
    }
    for (label = schema->width - 1; label && schema->columns[label].role == COLUMN_LEFT_OUT;)
        label--;
    return input->lacks_label ? NO_COLUMN : label;
}

static bool mark_label(Input *input, GError **error) {
    Schema *schema = &input->dataset->schema;
    const char *wanted = input->options->label;
    size_t label = 0;
    if (!wanted)
        label = default_label(input);
    else if (g_str_equal(wanted, "none") && !schema_find(schema, wanted, &label, NULL))
        label = NO_COLUMN;
    else if (!schema_find(schema, wanted, &label, error))
        return false;
    if (label == NO_COLUMN)
        return true;
    if (schema->columns[label].role == COLUMN_LEFT_OUT)
        return fail_input(error, "%s cannot be both the label and ignored",
                          column_title(schema, label).text);
    schema->columns[label].role = COLUMN_LABEL;
    return true;
}

static bool assign_roles(Input *input, GError **error) {
    if (input->dataset->schema.width &&
        (!leave_out_ignored(input, error) || (!input->labels && !mark_label(input, error)))) {
        g_prefix_error(error, "%s: ", input->lines->name);
        return false;
    }
    input_settle_storage(input);
    return input_has_label(input) || input->options->label_optional ||
           fail_input(error,
                      "%s: it has no labels; name a file of them with --labels%s (in a config, the "
                      "key has no dashes)",
                      input->lines->name,
                      input->dataset->schema.width ? ", or a column with --label" : "");
}

/* Nobody has said that this column is the label. */
static bool is_guessed(const Input *input) {
    return !input->options->label && !input->labels && !input->sparse &&
           schema_label(&input->dataset->schema) != input->declared_label;
}

static bool check_label(const Block *block, const Input *input, LabelType type, GError **error) {
    const Cells *cells = block->cells;
    if (cells->tallies[block->label].missing == cells->rows)
        return fail_input(
            error,
            "%s: the label, %s, has no values; choose another with --label, or `label` in a config",
            cells->name, column_title(cells->schema, block->label).text);
    if (is_guessed(input) && !input->options->keep_unlabelled &&
        2 * cells->tallies[block->label].missing > cells->rows)
        return fail_input(error,
                          "%s: the last column, %s, is empty in most rows; choose the label with "
                          "`label`, even if it is this one",
                          cells->name, column_title(cells->schema, block->label).text);
    if (is_guessed(input))
        return input->options->label_type == LABEL_NUMBER ||
               label_check_default(cells, block->label, type, error);
    /* Only labels with a decimal point can be measurements. */
    if (type != LABEL_CLASS || input->options->label || !cells->points.count)
        return true;
    Profile profile = cells_profile(cells, block->label);
    return profile.whole || !is_no_class(&profile) ||
           fail_input(error, "%s: the labels are no classes: %zu different numbers in %zu rows",
                      cells->name, profile.distinct_numbers, cells->rows);
}

static void do_without_label(Block *block, Input *input, const GError *doubt) {
    if (!input->sparse)
        input->dataset->schema.columns[block->label].role =
            input->labels ? COLUMN_LEFT_OUT : COLUMN_NUMBER;
    block->label = NO_COLUMN;
    dataset_note(input->dataset, "read without a label. %s", doubt->message);
}

/* A row of totals that has no label is left out like any other such row. */
static bool check_last_row(const Block *block, const Input *input, GError **error) {
    const Cells *cells = block->cells;
    bool left_out = block->label != NO_COLUMN && !input->options->keep_unlabelled &&
                    isnan(*cell_at(cells, cells->rows - 1, block->label)) &&
                    !cell_word(cells, cells->rows - 1, block->label);
    return input->format != &table_format || !input->ended || left_out ||
           !last_row_holds_totals(cells) ||
           fail_input(error, "%s:%zu: this row holds the totals of those above it; delete it",
                      cells->name, cells->last_line);
}

static bool take_label(Block *block, Input *input, GError **error) {
    const ReadOptions *options = input->options;
    Dataset *dataset = input->dataset;
    Cells *cells = block->cells;
    size_t label = block->label, missing = cells->tallies[label].missing;
    LabelType type =
        options->label_type == LABEL_EITHER ? label_likely_type(cells, label) : options->label_type;
    g_autoptr(GError) doubt = NULL;
    if (!check_label(block, input, type, &doubt)) {
        if (!options->label_optional || options->label)
            return fail_input(error, "%s", doubt->message);
        do_without_label(block, input, doubt);
        return true;
    }
    if (!label_check_words(cells, label, type, error) ||
        !label_extract(cells, label, type, options->keep_unlabelled, dataset, error))
        return false;
    ColumnTitle title = column_title(cells->schema, label);
    if (missing && !options->keep_unlabelled && !options->columns_only)
        dataset_note(dataset, "left out %zu row%s with no label in %s", missing,
                     missing > 1 ? "s" : "", title.text);
    if (is_guessed(input) && !cells->tallies[label].words &&
        dataset->class_names->len > MANY_CLASSES)
        dataset_note(dataset,
                     "the %u different numbers in %s are taken for classes; if it is not the "
                     "class, choose that with --label, or `label` in a config",
                     dataset->class_names->len, title.text);
    return true;
}

static bool decide_columns(Block *block, Dataset *dataset, GError **error) {
    Schema *schema = &dataset->schema;
    if (!schema->width) {
        schema->index_base = 1;
        block_widen_schema(block, schema);
        if (!schema->index_base)
            dataset_note(dataset, "indices count from 0, as index 0 occurs");
    }
    for (size_t j = 0; !block->row_starts && j < schema->width; j++)
        if (schema->columns[j].role == COLUMN_NUMBER &&
            !column_decide(block->cells, j, dataset, error))
            return false;
    dataset->dim = schema_features(schema);
    return dataset->dim ||
           fail_input(error,
                      "%s: no features remain: every column but the label is ignored, empty, "
                      "or numbers or names the rows",
                      block->cells->name);
}

/* The methods take sparse rows as they lie, so those cannot wait to be filled. */
static bool make_dense(Dataset *dataset, const char *name, GError **error) {
    double *features = NULL;
    if (!array_resize(&features, dataset->rows, dataset->dim * sizeof(double), name, error))
        return false;
    for (size_t row = 0; row < dataset->rows; row++)
        dataset_copy_row(dataset, row, features + row * dataset->dim);
    dataset->features = features;
    g_clear_pointer(&dataset->row_starts, g_free);
    g_clear_pointer(&dataset->columns, g_free);
    g_clear_pointer(&dataset->entries, g_free);
    return true;
}

static bool take_features(Block *block, Input *input, GError **error) {
    Dataset *dataset = input->dataset;
    const Schema *schema = &dataset->schema;
    bool keep_all = input->options->keep_unlabelled || block->label == NO_COLUMN;
    size_t missing = 0;
    if (input->sparse) {
        g_autofree size_t *feature_of = features_of_columns(schema, NULL, schema->width);
        block_move_entries(block, schema, feature_of, keep_all, dataset, &missing);
        if (missing && !make_dense(dataset, input->lines->name, error))
            return false;
    } else {
        if (!keep_all)
            drop_unlabelled_rows(block->cells, block->label);
        if (!encode_features(block->cells, schema, NULL, dataset, &missing, error))
            return false;
    }
    note_missing_values(dataset, missing);
    return true;
}

Dataset *read_data_file(const DataSource *source, guint part, const ReadOptions *options,
                        GError **error) {
    g_autoptr(Input) input = input_open(source, part, options, error);
    g_auto(Block) block = {0};
    if (!input || !assign_roles(input, error) ||
        !block_read(&block, input, options->columns_only ? BLOCK_VALUES : G_MAXSIZE, 0, error) ||
        !check_last_row(&block, input, error) ||
        (block.label != NO_COLUMN && !take_label(&block, input, error)) ||
        !decide_columns(&block, input->dataset, error) ||
        (!options->columns_only && !take_features(&block, input, error)))
        return NULL;
    if (!input->ended && !input->sparse)
        dataset_note(input->dataset, "what each column holds is told from the first %zu rows",
                     input->rows);
    return g_steal_pointer(&input->dataset);
}
