#include "preprocess/table.h"

#include "base/growth.h"
#include "base/limits.h"
#include "base/text.h"
#include "preprocess/levels.h"
#include "text/field.h"

static bool check_column(const psdlab_column *column, size_t j, const psdlab_data *data,
                         GError **error) {
    bool is_valid =
        !column->name == !data->columns[0].name &&
        (!column->name || g_utf8_validate(column->name, -1, NULL)) &&
        (column->numbers || (column->codes && (column->values || !column->value_count)));
    for (size_t v = 0; is_valid && !column->numbers && v < column->value_count; v++)
        is_valid = column->values[v] && g_utf8_validate(column->values[v], -1, NULL);
    for (size_t i = 0; is_valid && !column->numbers && i < data->rows.count; i++)
        is_valid = column->codes[i] < 0 || (size_t)column->codes[i] < column->value_count;
    return is_valid || fail_input(error,
                                  "column %zu needs numbers, or codes that index its values; its "
                                  "texts must be UTF-8, and it has a name only if all have",
                                  j + 1);
}

/* The names of the columns, if they have any. */
static GPtrArray *checked_names(const psdlab_data *data, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t j = 0; j < data->rows.dim; j++) {
        char *name = (char *)data->columns[j].name;
        if (!check_column(&data->columns[j], j, data, error))
            return NULL;
        if (name && !g_hash_table_add(seen, name)) {
            fail_input(error, "two columns are named '%s'", excerpt(name).text);
            return NULL;
        }
        if (name)
            g_ptr_array_add(names, name);
    }
    return g_steal_pointer(&names);
}

/* One mark such as ? makes a table's reader keep a whole column of numbers as text. Whole numbers
 * with no such mark were made text on purpose. */
static bool holds_numbers(bool *is_numeric, const Schema *schema, size_t j,
                          const psdlab_column *given, GError **error) {
    enum { FEW_VALUES = 10 };
    size_t numbers = 0, marks = 0, fractions = 0;
    const char *word = NULL;
    for (size_t v = 0; v < given->value_count; v++) {
        double number = 0;
        bool is_number = field_number(given->values[v], '.', &number);
        numbers += is_number;
        fractions += is_number && number != floor(number);
        marks += field_is_missing(given->values[v]);
        word = is_number || field_is_missing(given->values[v]) ? word : given->values[v];
    }
    *is_numeric = !given->is_categorical && numbers && !word && (marks || fractions);
    return given->is_categorical || !word || numbers <= FEW_VALUES ||
           10 * numbers < 9 * given->value_count ||
           fail_input(error,
                      "%s holds numbers, but also '%s'; make that a missing value, or make the "
                      "column categorical",
                      column_title(schema, j).text, excerpt(word).text);
}

static bool describe_column(Schema *schema, size_t j, const psdlab_column *given, GError **error) {
    Column *column = &schema->columns[j];
    column->name = g_strdup(given->name);
    bool is_numeric = given->numbers != NULL;
    if (!is_numeric && !holds_numbers(&is_numeric, schema, j, given, error))
        return false;
    if (is_numeric)
        return true;
    if (given->value_count > MAX_CATEGORIES)
        return fail_input(error, "%s has %zu different texts, over the limit of %d; leave it out",
                          column_title(schema, j).text, given->value_count, MAX_CATEGORIES);
    g_autoptr(GPtrArray) categories = g_ptr_array_new_with_free_func(g_free);
    for (size_t v = 0; v < given->value_count; v++)
        if (*given->values[v])
            g_ptr_array_add(categories, g_strdup(given->values[v]));
    column->role = categories->len ? COLUMN_CATEGORY : COLUMN_LEFT_OUT;
    column->categories = categories->len ? g_steal_pointer(&categories) : NULL;
    return true;
}

bool schema_of_data(Schema *schema, const psdlab_data *data, GError **error) {
    size_t width = data->rows.dim;
    if (!data->columns && (data->rows.row_starts || width > MAX_COLUMNS)) {
        *schema = (Schema){.indices = width, .index_base = 1};
        return width <= MAX_SPARSE_INDEX ||
               fail_input(error, "%zu columns are over the limit of %d", width, MAX_SPARSE_INDEX);
    }
    bool has_label = data->classes || data->rows.labels;
    schema_init(schema, width + has_label);
    g_autoptr(GPtrArray) names = data->columns ? checked_names(data, error) : g_ptr_array_new();
    if (!names)
        return false;
    for (size_t j = 0; data->columns && j < width; j++)
        if (!describe_column(schema, j, &data->columns[j], error))
            return false;
    if (has_label) {
        GString *name = g_string_new(data->label_name ?: "label");
        while (names_include(names, name->str))
            g_string_append_c(name, '_');
        schema->columns[width] = (Column){g_string_free(name, !names->len), .role = COLUMN_LABEL};
    }
    size_t features = schema_features(schema);
    return (features > 0 && features <= MAX_COLUMNS) ||
           fail_input(error, "the table gives %zu features; it needs from 1 to %d", features,
                      MAX_COLUMNS);
}

/* One of the schema's columns that gives features, and where its values are. */
typedef struct {
    size_t index, first_feature;
    const psdlab_column *given;
    LevelIndex *levels;
    size_t unknown;   /* how many rows have a value that is no level */
    double *meanings; /* the number or the level of each of the given values */
} Source;

static void source_clear(void *source) {
    level_index_free(((Source *)source)->levels);
    g_free(((Source *)source)->meanings);
}

static bool find_sources(GArray *sources, const Schema *schema, const psdlab_data *data,
                         GError **error) {
    g_autoptr(GPtrArray) names = checked_names(data, error);
    if (!names)
        return false;
    bool by_name = names->len && schema_has_names(schema);
    /* By position, a table has the columns in use, or all that the training table had. */
    bool has_unused = data->rows.dim == schema->width - (schema_label(schema) != NO_COLUMN);
    g_autoptr(LevelIndex) index = by_name ? level_index_new(names, NULL) : NULL;
    g_autofree bool *taken = g_new0(bool, data->rows.dim);
    size_t place = 0;
    for (size_t j = 0, features = 0; j < schema->width; j++) {
        const Column *column = &schema->columns[j];
        if (!column_features(column)) {
            place += has_unused && column->role != COLUMN_LABEL;
            continue;
        }
        size_t found = by_name ? level_index_find(index, column->name) : place++;
        if (found >= data->rows.dim || taken[found])
            return fail_input(error, "the table lacks the model's %s",
                              column_title(schema, j).text);
        taken[found] = true;
        g_array_append_vals(sources, &(Source){j, features, .given = &data->columns[found]}, 1);
        features += column_features(column);
    }
    return by_name || place == data->rows.dim ||
           fail_input(error, "the table has %zu columns, but the model needs %zu", data->rows.dim,
                      place);
}

/* A truth value is the same as a word and as a number. */
static const char *const truths[2][2] = {{"false", "true"}, {"0", "1"}};

static const char *twin_of(const char *text, bool as_word) {
    for (size_t value = 0; value < 2; value++)
        if (g_ascii_strcasecmp(text, truths[as_word][value]) == 0)
            return truths[!as_word][value];
    return text;
}

static double level_of(const Source *source, const char *text) {
    uint32_t level = level_index_find(source->levels, text);
    for (int as_word = 0; as_word < 2 && level == NO_CLASS; as_word++)
        if (twin_of(text, as_word) != text)
            level = level_index_find(source->levels, twin_of(text, as_word));
    return level == NO_CLASS && field_is_missing(text) ? NAN : (double)level;
}

static bool read_values(Source *source, const Schema *schema, char **missing, GError **error) {
    GPtrArray *categories = schema->columns[source->index].categories;
    source->levels = categories ? level_index_new(categories, schema->spellings) : NULL;
    size_t count = source->given->numbers ? 0 : source->given->value_count;
    if (!ALLOCATE(source->meanings, count, error))
        return false;
    char decimal = g_strcmp0(schema->decimal, "comma") ? '.' : ',';
    for (size_t v = 0; v < count; v++) {
        const char *text = source->given->values[v];
        double *meaning = &source->meanings[v];
        if (g_strv_contains((const char **)missing, text) ||
            (!categories && field_is_missing(text)))
            *meaning = NAN;
        else if (categories)
            *meaning = level_of(source, text);
        else if (!field_number(twin_of(text, false), decimal, meaning))
            return fail_input(error, "%s holds numbers in the model, but has '%s' here",
                              column_title(schema, source->index).text, excerpt(text).text);
    }
    return true;
}

static double value_at(const Source *source, size_t row, const GArray *missing) {
    const psdlab_column *given = source->given;
    if (!given->numbers)
        return given->codes[row] < 0 ? NAN : source->meanings[given->codes[row]];
    double number = given->numbers[(ptrdiff_t)row * given->step];
    for (guint i = 0; i < missing->len; i++)
        number = number == g_array_index(missing, double, i) ? NAN : number;
    return source->levels && !isnan(number) ? level_of(source, number_exact(number).text) : number;
}

static void warn_of_unknown_values(const GArray *sources, const Schema *schema,
                                   const psdlab_data *data) {
    for (guint s = 0; data->warn && s < sources->len; s++) {
        const Source *source = &g_array_index(sources, Source, s);
        if (!source->unknown)
            continue;
        g_autofree char *text = g_strdup_printf(
            "%s: values that the model has not seen count as missing, in %zu of %zu rows",
            column_title(schema, source->index).text, source->unknown, data->rows.count);
        data->warn(data->context, text);
    }
}

double *encode_table(const Schema *schema, const psdlab_data *data, GError **error) {
    enum { BLOCK = 64 }; /* of rows, so that both the columns and the matrix stay in the cache */
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(Source));
    g_array_set_clear_func(sources, source_clear);
    g_auto(GStrv) missing = schema->missing ? split_list(schema->missing) : g_new0(char *, 1);
    g_autoptr(GArray) missing_numbers = g_array_new(false, false, sizeof(double));
    double number = 0;
    for (char **word = missing; *word; word++)
        if (number_parse(*word, &number))
            g_array_append_val(missing_numbers, number);
    size_t count = data->rows.count, dim = schema_features(schema);
    g_autofree double *features = NULL;
    if (!find_sources(sources, schema, data, error) || !ALLOCATE(features, count * dim, error))
        return NULL;
    for (guint s = 0; s < sources->len; s++)
        if (!read_values(&g_array_index(sources, Source, s), schema, missing, error))
            return NULL;
    for (size_t first = 0; first < count; first += BLOCK)
        for (guint s = 0; s < sources->len; s++) {
            Source *source = &g_array_index(sources, Source, s);
            for (size_t row = first; row < MIN(first + BLOCK, count); row++) {
                double value = value_at(source, row, missing_numbers);
                source->unknown += source->levels && value == NO_CLASS;
                encode_value(schema, &schema->columns[source->index], value,
                             features + row * dim + source->first_feature);
            }
        }
    warn_of_unknown_values(sources, schema, data);
    return g_steal_pointer(&features);
}
