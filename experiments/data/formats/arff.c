/* Weka's ARFF: @relation, an @attribute for each column, @data, then the rows. A sparse row is
 * "{INDEX VALUE, ...}", and what it omits is 0 or a nominal attribute's first value. */
#include "common/text.h"
#include "data/formats/format.h"
#include "io/decimal.h"
#include "io/field.h"
#include "io/limits.h"

#include <math.h>
#include <string.h>

typedef struct {
    GHashTable *values; /* NULL unless it is nominal */
    char *omitted;      /* what a sparse row means by leaving it out */
} Attribute;

typedef struct {
    Lines *lines;
    char *rest;         /* of the line */
    GStringChunk *text; /* the line's words */
    GArray *attributes;
    char **fields;
    bool *quoted;  /* all true, since the only word for a missing value is a bare ? */
    bool has_line; /* the first row is already in `rest` */
    size_t label;  /* of sparse rows */
} Arff;

/* True if only a comment is left. */
static bool line_ended(Arff *arff) {
    arff->rest += strspn(arff->rest, " \t");
    return !*arff->rest || *arff->rest == '%';
}

static bool next_line(Arff *arff) {
    g_string_chunk_clear(arff->text);
    while ((arff->rest = lines_next(arff->lines)) && line_ended(arff))
        continue;
    return arff->rest;
}

static bool take_mark(Arff *arff, char mark) {
    bool found = !line_ended(arff) && *arff->rest == mark;
    arff->rest += found;
    return found;
}

static bool quote_follows(Arff *arff) {
    return !line_ended(arff) && (*arff->rest == '\'' || *arff->rest == '"');
}

static char *quoted_word(Arff *arff) {
    char *start = arff->rest, *out = start, quote = *start, *c = start + 1;
    for (; *c && *c != quote; c++) {
        const char *letters = "nrt", *escape = *c == '\\' && c[1] ? strchr(letters, *++c) : NULL;
        *out++ = *(escape ? &"\n\r\t"[escape - letters] : c);
    }
    if (!*c) {
        lines_refuse(arff->lines, "a quote is opened and not closed");
        return NULL;
    }
    *out = '\0';
    arff->rest = c + 1;
    return start;
}

/* It lasts until the next line. If there is none, a fault says what was `expected`. */
static char *next_word(Arff *arff, const char *expected) {
    if (quote_follows(arff))
        return quoted_word(arff);
    const char *start = arff->rest;
    size_t length = strcspn(start, " \t,{}%");
    arff->rest += length;
    if (length)
        return g_string_chunk_insert_len(arff->text, start, (gssize)length);
    lines_refuse(arff->lines, "expected %s %s%s%s", expected,
                 *start ? "at '" : "before the line ends", excerpt(start).text, *start ? "'" : "");
    return NULL;
}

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
    g_string_chunk_free(arff->text);
    g_free(arff->fields);
    g_free(arff->quoted);
    g_free(arff);
}

static bool recognise(Lines *lines) {
    for (char *line; (line = lines_next(lines));)
        if (*g_strchug(line) && *line != '%')
            return !g_ascii_strncasecmp(line, "@relation", sizeof "@relation" - 1);
    return false;
}

/* {0, 1} is read as a number, which keeps a bag of words sparse. */
static bool read_nominal_values(Arff *arff, Attribute *attribute, Column *column) {
    GHashTable *values = attribute->values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; !take_mark(arff, '}'); take_mark(arff, ',')) {
        const char *value = next_word(arff, "a value or }");
        if (!value)
            return false;
        if (!attribute->omitted)
            attribute->omitted = g_strdup(value);
        g_hash_table_add(values, g_strdup(value));
    }
    bool binary = g_hash_table_size(values) == 2 && !g_strcmp0(attribute->omitted, "0") &&
                  g_hash_table_contains(values, "1");
    column->declared = binary ? DECLARED_BINARY : DECLARED_VALUES;
    return attribute->omitted || lines_refuse(arff->lines, "the attribute has no values");
}

static bool read_attribute(Arff *arff, Schema *schema) {
    const char *name = next_word(arff, "the attribute's name");
    if (!name)
        return false;
    if (!g_utf8_validate(name, -1, NULL))
        return lines_refuse(arff->lines, "'%s' " NOT_UTF8, excerpt(name).text);
    if (schema->width == MAX_COLUMNS)
        return lines_refuse(arff->lines, "the attributes are over the limit of %d columns",
                            MAX_COLUMNS);
    size_t index = schema->width++;
    if (!(index & (index - 1)))
        schema->columns = g_renew(Column, schema->columns, 2 * index + 1);
    Column *column = &schema->columns[index];
    *column = (Column){.name = g_utf8_normalize(name, -1, G_NORMALIZE_NFC)};
    g_array_set_size(arff->attributes, (guint)schema->width);
    if (take_mark(arff, '{'))
        return read_nominal_values(arff, attribute_at(arff, index), column);
    g_autofree char *type = g_ascii_strdown(next_word(arff, "the attribute's type") ?: "", -1);
    column->declared = words_include("numeric|real|integer", type) ? DECLARED_NUMBER
                       : g_str_equal(type, "string")               ? DECLARED_TEXT
                       : g_str_equal(type, "date")                 ? DECLARED_DATE
                                                                   : UNDECLARED;
    attribute_at(arff, index)->omitted = g_strdup(column->declared == DECLARED_NUMBER ? "0" : "");
    return column->declared ||
           lines_refuse(arff->lines,
                        "the type '%s' is not supported; use numeric, {nominal}, string or date",
                        excerpt(type).text);
}

static bool read_header(Arff *arff, Schema *schema) {
    for (const char *keyword;
         next_line(arff) && (keyword = next_word(arff, "@attribute or @data"));) {
        if (!g_ascii_strcasecmp(keyword, "@data"))
            return schema->width || lines_refuse(arff->lines, "no @attribute comes before @data");
        if (!g_ascii_strcasecmp(keyword, "@attribute"))
            read_attribute(arff, schema);
        else if (g_ascii_strcasecmp(keyword, "@relation"))
            lines_refuse(arff->lines, "expected @attribute or @data at '%s'",
                         excerpt(keyword).text);
    }
    return lines_refuse(arff->lines, "the file ends before @data");
}

/* The attribute that is named as labels are, or else a nominal one at either end. */
static size_t likely_label(const Arff *arff, const Schema *schema, LabelType type) {
    for (size_t j = schema->width; j--;)
        if (is_usual_label_name(schema->columns[j].name) &&
            (type != LABEL_NUMBER || !attribute_at(arff, j)->values))
            return j;
    if (attribute_at(arff, schema->width - 1)->values)
        return schema->width - 1;
    return type == LABEL_CLASS && attribute_at(arff, 0)->values ? 0 : NO_COLUMN;
}

static bool open_arff(Input *input, GError **error) {
    Schema *schema = &input->dataset->schema;
    Arff *arff = input->state = g_new(Arff, 1);
    *arff = (Arff){.lines = input->lines,
                   .text = g_string_chunk_new(1 << 12),
                   .attributes = g_array_new(false, true, sizeof(Attribute))};
    if (!read_header(arff, schema))
        return lines_check(input->lines, error);
    arff->fields = g_new(char *, schema->width);
    arff->quoted = memset(g_new(bool, schema->width), true, schema->width);
    arff->has_line = next_line(arff);
    input->sparse = arff->has_line && *arff->rest == '{';
    schema->format = input->sparse ? "sparse ARFF" : "ARFF";
    input->declared_label = likely_label(arff, schema, input->options->label_type);
    return true;
}

static bool read_value(Input *input, size_t index, Entries *entries) {
    Arff *arff = input->state;
    const Schema *schema = &input->dataset->schema;
    ColumnRole role = schema->columns[index].role;
    GHashTable *values = attribute_at(arff, index)->values;
    bool is_quoted = quote_follows(arff);
    char *text = next_word(arff, "a value, or ? for a missing one,"), mark = '\0';
    if (!text)
        return false;
    bool is_missing = !is_quoted && g_str_equal(text, "?");
    arff->fields[index] = is_missing ? "" : text;
    if (role == COLUMN_LEFT_OUT)
        return true;
    if (values && !is_missing && !g_hash_table_contains(values, text))
        return lines_refuse(arff->lines,
                            "%s: '%s' is not among the values that its @attribute lists",
                            column_title(schema, index).text, excerpt(text).text);
    if (!input->sparse || role == COLUMN_LABEL)
        return true;
    double number = NAN;
    if (!field_is_missing(text) && (!decimal_parse(text, &number, &mark) || mark == ','))
        return lines_refuse(arff->lines, "%s: '%s' is not a plain, finite number",
                            column_title(schema, index).text, excerpt(text).text);
    return number == 0 || entries_add(entries, index, number, arff->lines);
}

static bool read_dense_row(Input *input, Arff *arff, Entries *entries) {
    for (size_t j = 0; j < arff->attributes->len; j++) {
        if (j)
            take_mark(arff, ',');
        if (line_ended(arff))
            return lines_refuse(arff->lines, "the row has %zu values, but there are %u attributes",
                                j, arff->attributes->len);
        if (!read_value(input, j, entries))
            return false;
    }
    return true;
}

static bool read_sparse_row(Input *input, Arff *arff, Entries *entries) {
    guint width = arff->attributes->len;
    for (guint j = 0; !input->sparse && j < width; j++)
        arff->fields[j] = attribute_at(arff, j)->omitted;
    if (arff->label < width)
        arff->fields[arff->label] = attribute_at(arff, arff->label)->omitted;
    for (guint64 least = 0, index = 0; !take_mark(arff, '}'); least = index + 1) {
        const char *place = next_word(arff, "INDEX VALUE or }");
        if (!place)
            return false;
        if (least == width ||
            !g_ascii_string_to_unsigned(place, 10, least, width - 1, &index, NULL))
            return lines_refuse(arff->lines,
                                "'%s' is no index here; indices rise along a row, from 0 to %u",
                                excerpt(place).text, width - 1);
        if (!read_value(input, index, entries))
            return false;
        take_mark(arff, ',');
    }
    return true;
}

static bool next_row(Input *input, Row *row, Entries *entries) {
    Arff *arff = input->state;
    if (arff->has_line)
        arff->label = schema_label(&input->dataset->schema);
    else if (!next_line(arff))
        return false;
    arff->has_line = false;
    if (!(take_mark(arff, '{') ? read_sparse_row : read_dense_row)(input, arff, entries))
        return false;
    take_mark(arff, ',');
    if (!line_ended(arff))
        return *arff->rest == '{'
                   ? lines_refuse(arff->lines, "weights on rows are not supported")
                   : lines_refuse(arff->lines, "the row has more values than the %u attributes",
                                  arff->attributes->len);
    size_t line = arff->lines->number;
    *row = (Row){.line = line, .label_line = line, .label_quoted = true, .quoted = arff->quoted};
    if (input->sparse)
        row->label = arff->label < arff->attributes->len ? arff->fields[arff->label] : "";
    else
        row->fields = arff->fields;
    return true;
}

const Format arff_format = {
    .recognise = recognise, .open = open_arff, .next = next_row, .close = close_arff};
