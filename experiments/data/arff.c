/* Weka's ARFF: @relation, an @attribute for each column, @data, then the rows. A sparse row is
 * "{INDEX VALUE, ...}", and what it omits is 0 or a nominal attribute's first value. */
#include "common/text.h"
#include "data/arff_tokens.h"
#include "data/decimal.h"
#include "data/input.h"
#include "data/input_limits.h"
#include "data/label.h"

#include <math.h>
#include <string.h>

typedef struct {
    GHashTable *values; /* NULL unless it is nominal */
    char *omitted;      /* what a sparse row means by leaving it out */
} Attribute;

typedef struct {
    Tokens tokens;
    GArray *attributes;
    char **fields;
    bool has_line; /* the first row is already in `tokens` */
    size_t label;  /* of sparse rows */
} Arff;

#define refuse(input, ...) lines_fail((input)->lines, (input)->lines->number, __VA_ARGS__)

static Attribute *attribute_at(const Arff *arff, size_t index) {
    return &g_array_index(arff->attributes, Attribute, index);
}

static void close_arff(void *state) {
    Arff *arff = state;
    for (guint j = 0; j < arff->attributes->len; j++) {
        g_clear_pointer(&attribute_at(arff, j)->values, g_hash_table_unref);
        g_free(attribute_at(arff, j)->omitted);
    }
    g_array_unref(arff->attributes);
    g_string_chunk_free(arff->tokens.text);
    g_free(arff->fields);
    g_free(arff);
}

static bool recognise(Lines *lines) {
    lines_rewind(lines);
    for (char *line; (line = lines_next(lines));)
        if (*g_strchug(line) && *line != '%')
            return !g_ascii_strncasecmp(line, "@relation", sizeof "@relation" - 1);
    return false;
}

/* {0, 1} is read as a number, which keeps a bag of words sparse. */
static bool read_nominal_values(Input *input, Attribute *attribute, Column *column) {
    Tokens *tokens = &((Arff *)input->state)->tokens;
    GHashTable *values = attribute->values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; !tokens_take(tokens, '}'); tokens_take(tokens, ',')) {
        const char *value = tokens_word(tokens, "a value or }");
        if (!value)
            return false;
        if (!attribute->omitted)
            attribute->omitted = g_strdup(value);
        g_hash_table_add(values, g_strdup(value));
    }
    bool binary = g_hash_table_size(values) == 2 && !g_strcmp0(attribute->omitted, "0") &&
                  g_hash_table_contains(values, "1");
    column->declared = binary ? DECLARED_NUMBER : DECLARED_CATEGORY;
    return attribute->omitted || refuse(input, "the attribute has no values");
}

static bool read_attribute(Input *input, Arff *arff) {
    Schema *schema = &input->dataset->schema;
    const char *name = tokens_word(&arff->tokens, "the attribute's name");
    if (!name)
        return false;
    if (!g_utf8_validate(name, -1, NULL))
        return refuse(input, "'%s' " NOT_UTF8, excerpt(name).text);
    if (schema->width == MAX_COLUMNS)
        return refuse(input, "the attributes are over the limit of %d columns", MAX_COLUMNS);
    size_t index = schema->width++;
    if (!(index & (index - 1)))
        schema->columns = g_renew(Column, schema->columns, 2 * index + 1);
    Column *column = &schema->columns[index];
    *column = (Column){.name = g_utf8_normalize(name, -1, G_NORMALIZE_NFC)};
    g_array_set_size(arff->attributes, (guint)schema->width);
    if (tokens_take(&arff->tokens, '{'))
        return read_nominal_values(input, attribute_at(arff, index), column);
    const char *word = tokens_word(&arff->tokens, "the attribute's type");
    g_autofree char *type = g_ascii_strdown(word ? word : "", -1);
    if (words_include("numeric|real|integer", type))
        column->declared = DECLARED_NUMBER;
    else if (words_include("string|date", type))
        column->declared = DECLARED_TEXT;
    else
        return refuse(input,
                      "the type '%s' is not supported; use numeric, {nominal}, string or date",
                      excerpt(type).text);
    attribute_at(arff, index)->omitted = g_strdup(column->declared == DECLARED_NUMBER ? "0" : "?");
    return true;
}

static bool read_header(Input *input, Arff *arff) {
    while (tokens_next_line(&arff->tokens)) {
        const char *keyword = tokens_word(&arff->tokens, "@attribute or @data");
        if (!keyword)
            return false;
        if (!g_ascii_strcasecmp(keyword, "@data"))
            return arff->attributes->len || refuse(input, "no @attribute comes before @data");
        if (!g_ascii_strcasecmp(keyword, "@attribute"))
            read_attribute(input, arff);
        else if (g_ascii_strcasecmp(keyword, "@relation"))
            return refuse(input, "expected @attribute or @data at '%s'", excerpt(keyword).text);
    }
    return refuse(input, "the file ends before @data");
}

/* A nominal attribute: one that is named as classes are, or else the last, or else the first. */
static size_t likely_class(const Input *input, const Arff *arff) {
    const Schema *schema = &input->dataset->schema;
    LabelType type = input->options->label_type;
    for (size_t j = schema->width; type != LABEL_NUMBER && j--;)
        if (attribute_at(arff, j)->values && is_usual_label_name(schema->columns[j].name))
            return j;
    size_t last = schema->width - 1;
    if (attribute_at(arff, last)->values || is_usual_label_name(schema->columns[last].name))
        return attribute_at(arff, last)->values ? last : NO_COLUMN;
    return type == LABEL_CLASS && attribute_at(arff, 0)->values ? 0 : NO_COLUMN;
}

static bool open_arff(Input *input, GError **error) {
    Arff *arff = input->state = g_new0(Arff, 1);
    arff->tokens = (Tokens){.lines = input->lines, .text = g_string_chunk_new(1 << 12)};
    arff->attributes = g_array_new(false, true, sizeof(Attribute));
    lines_rewind(input->lines);
    if (!read_header(input, arff))
        return lines_check(input->lines, error);
    arff->fields = g_new(char *, arff->attributes->len);
    arff->has_line = tokens_next_line(&arff->tokens);
    input->sparse = arff->has_line && *arff->tokens.rest == '{';
    input->dataset->schema.format = input->sparse ? "sparse ARFF" : "ARFF";
    input->declared_label = likely_class(input, arff);
    return true;
}

static bool store_value(Input *input, Arff *arff, size_t index, char *text) {
    const Schema *schema = &input->dataset->schema;
    const Column *column = &schema->columns[index];
    GHashTable *values = attribute_at(arff, index)->values;
    double number = NAN;
    char mark = '\0';
    arff->fields[index] = text;
    if (column->role == COLUMN_LEFT_OUT)
        return true;
    bool is_number =
        column->declared == DECLARED_NUMBER && decimal_parse(text, &number, &mark) && mark != ',';
    if (values ? !g_hash_table_contains(values, text) && !g_str_equal(text, "?")
               : column->declared == DECLARED_NUMBER && !is_number && !field_is_missing(text))
        return refuse(
            input, "%s: '%s' is not %s", column_title(schema, index).text, excerpt(text).text,
            values ? "among the values that its @attribute lists" : "a plain, finite number");
    return !input->sparse || column->role == COLUMN_LABEL || number == 0 ||
           input_add_entry(input, index, is_number ? number : NAN);
}

static bool read_dense_row(Input *input, Arff *arff) {
    for (size_t j = 0; j < arff->attributes->len; j++) {
        if (j)
            tokens_take(&arff->tokens, ',');
        if (tokens_ended(&arff->tokens))
            return refuse(input, "the row has %zu values, but there are %u attributes", j,
                          arff->attributes->len);
        char *text = tokens_word(&arff->tokens, "a value, or ? for a missing one,");
        if (!text || !store_value(input, arff, j, text))
            return false;
    }
    return true;
}

static bool read_sparse_row(Input *input, Arff *arff) {
    Tokens *tokens = &arff->tokens;
    guint width = arff->attributes->len;
    for (guint j = 0; !input->sparse && j < width; j++)
        arff->fields[j] = attribute_at(arff, j)->omitted;
    if (arff->label < width)
        arff->fields[arff->label] = attribute_at(arff, arff->label)->omitted;
    for (guint64 least = 0, index = 0; !tokens_take(tokens, '}'); least = index + 1) {
        char *place = tokens_word(tokens, "INDEX VALUE or }");
        char *text = place ? tokens_word(tokens, "a value after the index") : NULL;
        if (!text)
            return false;
        if (least == width ||
            !g_ascii_string_to_unsigned(place, 10, least, width - 1, &index, NULL))
            return refuse(input, "'%s' is no index here; indices rise along a row, from 0 to %u",
                          excerpt(place).text, width - 1);
        if (!store_value(input, arff, index, text))
            return false;
        tokens_take(tokens, ',');
    }
    return true;
}

static bool next_row(Input *input, Row *row) {
    Arff *arff = input->state;
    Tokens *tokens = &arff->tokens;
    if (arff->has_line)
        arff->label = schema_label(&input->dataset->schema);
    else if (!tokens_next_line(tokens))
        return false;
    arff->has_line = false;
    if (!(tokens_take(tokens, '{') ? read_sparse_row : read_dense_row)(input, arff))
        return false;
    tokens_take(tokens, ',');
    if (!tokens_ended(tokens))
        return *tokens->rest == '{'
                   ? refuse(input, "weights on rows are not supported")
                   : refuse(input, "the row has more values than the %u attributes",
                            arff->attributes->len);
    *row = (Row){.line = input->lines->number, .label_line = input->lines->number};
    if (input->sparse)
        row->label = arff->label < arff->attributes->len ? arff->fields[arff->label] : "?";
    else
        row->fields = arff->fields;
    return true;
}

const Format arff_format = {
    .recognise = recognise, .open = open_arff, .next = next_row, .close = close_arff};
