#include "data/libsvm.h"

#include "data/decimal.h"
#include "data/growth.h"
#include "data/input_limits.h"
#include "data/label.h"

#include <string.h>

typedef struct {
    Lines *lines;
    Dataset *dataset;
    Cells *labels;
    size_t stored, capacity, row_capacity;
    bool has_index_zero, has_query_ids;
} Parser;

static bool ends_token(char c) {
    return !c || c == ' ' || c == '\t';
}

static char *skip_blanks(char *c) {
    while (*c && ends_token(*c))
        c++;
    return c;
}

static char *skip_token(char *c) {
    while (!ends_token(*c))
        c++;
    return c;
}

/* The start of the next line that is more than a comment. */
static char *next_row(Lines *lines) {
    for (char *line; (line = lines_next(lines));) {
        line = skip_blanks(line);
        for (char *hash = line; (hash = strchr(hash, '#')); hash++)
            if (hash == line || ends_token(hash[-1]))
                *hash = '\0';
        if (*line)
            return line;
    }
    return NULL;
}

/* Unlike a time of day in a table, a pair has no delimiter or second colon in it. */
static bool looks_like_pair(const char *token) {
    size_t digits = g_str_has_prefix(token, "qid:") ? 3 : strspn(token, "0123456789");
    return digits && token[digits] == ':' &&
           ends_token(token[digits + 1 + strcspn(token + digits + 1, " \t,;|:\"")]);
}

bool libsvm_recognise(Lines *lines) {
    enum { ENOUGH_TOKENS = 200, ENOUGH_LINES = 1000, ENOUGH_BYTES = 1 << 18 };
    size_t tokens = 0, pairs = 0;
    lines_rewind(lines);
    for (char *c; tokens < ENOUGH_TOKENS && lines->number < ENOUGH_LINES &&
                  lines->text_bytes < ENOUGH_BYTES && (c = next_row(lines));)
        for (; *(c = skip_blanks(skip_token(c))); tokens++)
            pairs += looks_like_pair(c);
    return 2 * pairs > tokens;
}

static char *refuse_token(Parser *parser, char *token, const char *problem) {
    *skip_token(token) = '\0';
    lines_fail(parser->lines, parser->lines->number, "'%s' %s", excerpt(token).text, problem);
    return NULL;
}

static bool make_room(Parser *parser) {
    Dataset *dataset = parser->dataset;
    Lines *lines = parser->lines;
    size_t capacity = parser->capacity = grown_capacity(parser->capacity);
    return array_resize(&dataset->columns, capacity, sizeof(uint32_t), lines->name,
                        &lines->fault) &&
           array_resize(&dataset->entries, capacity, sizeof(double), lines->name, &lines->fault);
}

/* Stores the pair at `token`, whose index must reach `least`. Returns its end, or NULL. */
static char *read_pair(Parser *parser, char *token, size_t *least) {
    char *c = token, mark = '\0';
    size_t index = 0;
    for (; is_digit(*c) && index <= MAX_SPARSE_INDEX; c++)
        index = 10 * index + (size_t)(*c - '0');
    if (index > MAX_SPARSE_INDEX)
        return refuse_token(parser, token,
                            "has an index over the limit of " G_STRINGIFY(MAX_SPARSE_INDEX));
    double value = 0;
    const char *end = c > token && *c == ':' ? decimal_scan(c + 1, &value, &mark) : NULL;
    if (!end || !ends_token(*end) || mark == ',')
        return refuse_token(parser, token, "is not INDEX:VALUE with a finite number, like 12:0.5");
    if (index < *least)
        return refuse_token(parser, token, "is out of order; indices must rise along a line");
    if (parser->stored == parser->capacity && !make_room(parser))
        return NULL;
    parser->dataset->columns[parser->stored] = (uint32_t)index;
    parser->dataset->entries[parser->stored++] = value;
    parser->has_index_zero |= index == 0;
    *least = index + 1;
    return token + (end - token);
}

static bool read_label(Parser *parser, char *label) {
    Lines *lines = parser->lines;
    if (strchr(label, ','))
        return refuse_token(parser, label, "has a comma; a row takes one label");
    if (looks_like_pair(label) || field_kind(label) == FIELD_MISSING)
        return refuse_token(parser, label, "stands where the row's label should be");
    return cells_add_row(parser->labels, &label, lines->number, &lines->fault);
}

static bool read_row(Parser *parser, char *line) {
    Dataset *dataset = parser->dataset;
    char *label_end = skip_token(line), *c = skip_blanks(label_end);
    *label_end = '\0';
    if (!read_label(parser, line))
        return false;
    if (g_str_has_prefix(c, "qid:")) {
        parser->has_query_ids = true;
        c = skip_blanks(skip_token(c));
    }
    size_t least = 0, rows = parser->labels->rows;
    for (; *c; c = skip_blanks(c))
        if (!(c = read_pair(parser, c, &least)))
            return false;
    if (rows >= parser->row_capacity) {
        parser->row_capacity = grown_capacity(rows);
        if (!array_resize(&dataset->row_starts, parser->row_capacity, sizeof(size_t),
                          parser->lines->name, &parser->lines->fault))
            return false;
    }
    dataset->row_starts[0] = 0;
    dataset->row_starts[rows] = parser->stored;
    dataset->dim = MAX(dataset->dim, least);
    return true;
}

static void finish_entries(const Parser *parser) {
    Dataset *dataset = parser->dataset;
    dataset->columns = g_renew(uint32_t, dataset->columns, parser->stored);
    dataset->entries = g_renew(double, dataset->entries, parser->stored);
    dataset->schema.format = "LIBSVM text";
    dataset->schema.index_base = !parser->has_index_zero;
    dataset->dim -= dataset->schema.index_base;
    for (size_t i = 0; i < parser->stored; i++)
        dataset->columns[i] -= dataset->schema.index_base;
    if (parser->has_index_zero)
        dataset_note(dataset, "indices count from 0, as index 0 occurs");
    if (parser->has_query_ids)
        dataset_note(dataset, "the query IDs (qid) are left out");
}

static bool check_classes(const Cells *labels, GError **error) {
    Profile profile = cells_profile(labels, 0);
    return profile.whole || !is_no_class(&profile) ||
           fail_input(error, "%s: the labels are no classes: %zu different numbers in %zu rows",
                      labels->name, profile.distinct_numbers, labels->rows);
}

bool libsvm_read(Lines *lines, const ReadOptions *options, Dataset *dataset, GError **error) {
    if (options->ignore || (options->label && strcmp(options->label, "1") != 0))
        return fail_input(error,
                          "%s: LIBSVM text has its label first and no columns to choose, so it "
                          "takes neither `label` nor `ignore`",
                          lines->name);
    const Schema only_label = {.width = 1, .columns = &(Column){.role = COLUMN_LABEL}};
    g_autoptr(Cells) labels = cells_new(lines->name, &only_label);
    Parser parser = {.lines = lines, .dataset = dataset, .labels = labels};
    lines_rewind(lines);
    char *line = next_row(lines);
    while (line && read_row(&parser, line))
        line = next_row(lines);
    if (!lines_check(lines, error))
        return false;
    if (!parser.stored)
        return fail_input(error, "%s: no row has a feature", lines->name);
    finish_entries(&parser);
    /* Only labels with a decimal point can be measurements. */
    if (options->label_type == LABEL_CLASS && labels->points.count && !check_classes(labels, error))
        return false;
    return label_extract(labels, 0, options->label_type, dataset, error);
}
