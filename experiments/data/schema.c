#include "data/schema.h"

#include "common/text.h"
#include "io/field.h"

#include <string.h>

void schema_init(Schema *schema, size_t width) {
    schema->width = width;
    schema->columns = g_new0(Column, width);
}

void schema_clear(Schema *schema) {
    for (size_t j = 0; j < schema->width; j++) {
        g_free(schema->columns[j].name);
        g_clear_pointer(&schema->columns[j].categories, g_ptr_array_unref);
    }
    g_clear_pointer(&schema->columns, g_free);
    g_clear_pointer(&schema->missing, g_free);
    g_clear_pointer(&schema->decimal, g_free);
    g_clear_pointer(&schema->spellings, g_free);
    schema->width = 0;
}

size_t column_features(const Column *column) {
    return column->categories ? column->categories->len : column->role == COLUMN_NUMBER;
}

size_t schema_features(const Schema *schema) {
    size_t features = schema->width ? 0 : schema->indices;
    for (size_t j = 0; j < schema->width; j++)
        features += column_features(&schema->columns[j]);
    return features;
}

size_t schema_label(const Schema *schema) {
    for (size_t j = 0; j < schema->width; j++)
        if (schema->columns[j].role == COLUMN_LABEL)
            return j;
    return NO_COLUMN;
}

const char *column_role_name(ColumnRole role) {
    return (const char *[]){"number", "category", "label", "unused"}[role];
}

bool is_usual_label_name(const char *name) {
    g_autofree char *key = spelling_key(name ? name : "");
    return words_include("class|label|target|species|diagnosis", key);
}

/* How many columns have the name, once `key_of` is applied to both; `column` is the last. */
static size_t count_matches(const Schema *schema, const char *name, char *(*key_of)(const char *),
                            size_t *column) {
    g_autofree char *wanted = key_of(name);
    size_t matches = 0;
    for (size_t j = 0; j < schema->width && schema->columns[j].name; j++) {
        g_autofree char *key = key_of(schema->columns[j].name);
        if (!strcmp(key, wanted)) {
            *column = j;
            matches++;
        }
    }
    return matches;
}

bool schema_find(const Schema *schema, const char *text, size_t *column, GError **error) {
    size_t matches = count_matches(schema, text, g_strdup, column);
    if (!matches)
        matches = count_matches(schema, text, spelling_key, column);
    if (matches)
        return matches == 1 ||
               fail_input(error, "%zu columns are named '%s'; give the number of one", matches,
                          excerpt(text).text);
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(text, 10, 1, schema->width, &number, NULL)) {
        *column = number - 1;
        return true;
    }
    if (!schema->columns[0].name || field_kind(text) == FIELD_NUMBER)
        return fail_input(error, "there is no column '%s'; %sthe columns are numbered 1 to %zu",
                          excerpt(text).text,
                          schema->columns[0].name ? "" : "the file has no header, and ",
                          schema->width);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t j = 0; j < schema->width; j++)
        if (*schema->columns[j].name)
            g_ptr_array_add(names, g_strdup(excerpt(schema->columns[j].name).text));
    g_autofree char *suggestion = suggest_name(excerpt(text).text, names);
    return fail_input(error, "there is no column '%s'; %s", excerpt(text).text, suggestion);
}

ColumnTitle column_title(const Schema *schema, size_t column) {
    ColumnTitle title = {"the label"};
    const char *name = column < schema->width ? schema->columns[column].name : NULL;
    if (name && *name)
        g_snprintf(title.text, sizeof title.text, "column %zu (%s)", column + 1,
                   excerpt(name).text);
    else if (column != NO_COLUMN)
        g_snprintf(title.text, sizeof title.text, "column %zu", column + 1);
    return title;
}
