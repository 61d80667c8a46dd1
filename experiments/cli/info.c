#include "cli/command.h"
#include "cli/data_options.h"
#include "common/text_table.h"
#include "text/field.h"

#include <math.h>

enum { MOST_CATEGORIES_SHOWN = 8 };

static void print_table(const TextTable *table) {
    putchar('\n');
    text_table_print(table, stdout);
}

static void print_overview(const Dataset *dataset) {
    const Schema *schema = &dataset->schema;
    size_t label = dataset->labels_apart ? NO_COLUMN : schema_label(schema);
    printf("format    %s\n", schema->format);
    if (schema->width)
        printf("header    %s\n", schema_has_names(schema) ? "yes" : "no");
    printf("rows      %zu", dataset->rows);
    if (dataset->train_rows)
        printf(", of which the first %zu are the training part", dataset->train_rows);
    printf("\nfeatures  %zu", dataset->dim);
    if (!dataset->features)
        printf(", sparse, with %zu entries", dataset->row_starts[dataset->rows]);
    printf("\nlabel     %s", label != NO_COLUMN ? column_title(schema, label).text
                             : dataset->classes || dataset->targets ? "one for each row"
                                                                    : "none");
    if (dataset->classes)
        printf(", with %u class%s", dataset->class_names->len,
               dataset->class_names->len > 1 ? "es" : "");
    puts(dataset->targets ? ", a number to predict" : "");
    uint32_t groups = 0;
    for (size_t row = 0; dataset->groups && row < dataset->rows; row++)
        groups = MAX(groups, dataset->groups[row] + 1);
    if (groups)
        printf("groups    %u\n", groups);
}

typedef struct {
    size_t missing;
    double least, greatest;
} Range;

static Range *feature_ranges(const Dataset *dataset) {
    Range *ranges = g_new(Range, dataset->dim);
    for (size_t j = 0; j < dataset->dim; j++)
        ranges[j] = (Range){0, INFINITY, -INFINITY};
    for (size_t row = 0; row < dataset->rows; row++)
        for (size_t j = 0; j < dataset->dim; j++) {
            double value = dataset->features[row * dataset->dim + j];
            ranges[j].missing += isnan(value) != 0;
            ranges[j].least = value < ranges[j].least ? value : ranges[j].least;
            ranges[j].greatest = value > ranges[j].greatest ? value : ranges[j].greatest;
        }
    return ranges;
}

static char *describe_values(const Column *column, const Range *range) {
    if (column->role == COLUMN_NUMBER)
        return g_strdup_printf("%g to %g", range->least, range->greatest);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(column_features(column), MOST_CATEGORIES_SHOWN + 1); i++)
        g_string_append_printf(
            text, "%s%s", i ? ", " : "",
            i < MOST_CATEGORIES_SHOWN ? excerpt(column->categories->pdata[i]).text : "...");
    return g_string_free(text, false);
}

static void print_columns(const Dataset *dataset, size_t width) {
    g_autoptr(TextTable) table =
        text_table_with((const char *[]){"column", "name", "role", "missing", "values", NULL});
    g_autofree Range *ranges = feature_ranges(dataset);
    for (size_t j = 0, feature = 0; j < width; j++) {
        const Column *column = &dataset->schema.columns[j];
        g_autofree char *values = describe_values(column, ranges + feature);
        text_table_add(table, "%zu", j + 1);
        text_table_put(table, excerpt(column->name ? column->name : "").text);
        text_table_put(table, column_role_name(column->role));
        text_table_add(table, "%.0zu", column_features(column) ? ranges[feature].missing : 0);
        text_table_put(table, values);
        feature += column_features(column);
    }
    print_table(table);
}

static void print_classes(const Dataset *dataset) {
    g_autoptr(TextTable) table = text_table_with((const char *[]){"class", "rows", NULL});
    g_autofree size_t *counts = g_new0(size_t, dataset->class_names->len);
    for (size_t row = 0; row < dataset->rows; row++)
        counts[dataset->classes[row]]++;
    for (guint i = 0; i < dataset->class_names->len; i++) {
        text_table_put(table, (char *)dataset->class_names->pdata[i]);
        text_table_add(table, "%zu", counts[i]);
    }
    print_table(table);
}

static bool run(char **arguments, const char *database_path G_GNUC_UNUSED, GError **error) {
    ReadOptions reading;
    g_autoptr(DataSource) source = data_argument(arguments[0], &reading, error);
    reading.label_optional = true;
    g_autoptr(Dataset) dataset = source ? data_source_read(source, &reading, error) : NULL;
    if (!dataset)
        return false;
    print_overview(dataset);
    if (dataset->features && dataset->schema.width)
        print_columns(dataset, dataset->schema.width - dataset->labels_apart);
    if (dataset->classes)
        print_classes(dataset);
    for (guint i = 0; i < dataset->notes->len; i++)
        printf("%snote: %s\n", i ? "" : "\n", (char *)dataset->notes->pdata[i]);
    return true;
}

const Command info_command = {
    .name = "info",
    .usage = "DATA",
    .summary = "Say how a data file is read",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared_options = data_option_entries,
    .run = run,
};
