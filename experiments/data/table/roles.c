#include "data/table/roles.h"

#include "base/text.h"

/* A label from a second file has no column to name, so this word stands for any label. */
static bool means_label(const Schema *schema, const char *text) {
    return g_str_equal(text, "label") && !schema_find(schema, text, &(size_t){0}, NULL);
}

bool roles_from_options(Input *input, GError **error) {
    const ReadOptions *options = input->options;
    Schema own = input->dataset->schema;
    own.width -= input->dataset->labels_apart;
    const char *lists[] = {options->ignore, options->numeric, options->categorical,
                           options->include};
    const ColumnRole roles[] = {COLUMN_LEFT_OUT, COLUMN_NUMBER, COLUMN_CATEGORY};
    for (size_t j = 0; j < own.width; j++)
        if (own.columns[j].declared >= DECLARED_VALUES)
            own.columns[j].role = COLUMN_CATEGORY;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_auto(GStrv) names = split_list(lists[i] ?: "");
        for (char **name = names; *name; name++) {
            size_t j = 0;
            bool is_label = lists[i] == options->categorical && means_label(&own, *name);
            input->label_is_categorical |= is_label;
            if (!**name || is_label)
                continue;
            if (!schema_find(&own, *name, &j, error))
                return false;
            Column *column = &own.columns[j];
            ColumnRole role = i < G_N_ELEMENTS(roles) ? roles[i] : column->role;
            if (column->role == COLUMN_LEFT_OUT ? i > 0 : column->included && role != column->role)
                return fail_input(error, "%s is in two options that contradict each other",
                                  column_title(&own, j).text);
            column->role = role;
            column->included = i > 0;
            if (i < G_N_ELEMENTS(roles) &&
                (role == COLUMN_NUMBER || column->declared != DECLARED_VALUES))
                column->declared = role == COLUMN_NUMBER ? DECLARED_NUMBER : DECLARED_TEXT;
        }
    }
    return true;
}

void roles_settle_storage(Input *input) {
    const Schema *schema = &input->dataset->schema;
    for (size_t j = 0; j < schema->width; j++)
        if (schema->columns[j].role == COLUMN_CATEGORY ||
            (schema->columns[j].role == COLUMN_NUMBER &&
             schema->columns[j].declared >= DECLARED_VALUES))
            input->sparse = false;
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

/* The column is read as text, and is left out once the groups are known. */
static bool mark_group(Input *input, GError **error) {
    Schema *schema = &input->dataset->schema;
    const char *wanted = input->options->group;
    size_t group = schema_label(schema);
    if (!wanted || g_str_equal(wanted, "none"))
        return true;
    if (!means_label(schema, wanted) && !schema_find(schema, wanted, &group, error))
        return false;
    if ((input->label_groups = group == schema_label(schema)))
        return true;
    if (schema->columns[group].included)
        return fail_input(error, "%s cannot be both the group and a feature",
                          column_title(schema, group).text);
    schema->columns[input->group = group].role = COLUMN_CATEGORY;
    return true;
}

bool roles_assign(Input *input, GError **error) {
    size_t width = input->dataset->schema.width;
    if (width && (!roles_from_options(input, error) ||
                  (!input->dataset->labels_apart && !mark_label(input, error)) ||
                  !mark_group(input, error))) {
        g_prefix_error(error, "%s: ", input->lines->name);
        return false;
    }
    roles_settle_storage(input);
    return input_has_label(input) || input->options->label_optional ||
           fail_input(error,
                      "%s: it has no labels; name a file of them with --labels%s (in a config, the "
                      "key has no dashes)",
                      input->lines->name, width ? ", or a column with --label" : "");
}
