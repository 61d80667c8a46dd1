/* LIBSVM text: a line for each row, "LABEL INDEX:VALUE ...". It stays sparse. */
#include "base/limits.h"
#include "base/text.h"
#include "data/formats/format.h"
#include "text/decimal_padded.h"
#include "text/field.h"

#include <string.h>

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

/* The start of the next line that is more than a comment. A label such as C# starts none. */
static char *next_line(Lines *lines) {
    for (char *line; (line = lines_next(lines));) {
        line = skip_blanks(line);
        char *hash = strchr(line, '#');
        if (hash && hash > line && hash < skip_token(line) && g_ascii_isalpha(hash[-1]))
            hash = strchr(skip_token(line), '#');
        if (hash)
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

static bool recognise(Lines *lines) {
    enum { ENOUGH_TOKENS = 200, ENOUGH_LINES = 1000, ENOUGH_BYTES = 1 << 18 };
    size_t tokens = 0, pairs = 0;
    for (char *c; tokens < ENOUGH_TOKENS && lines->number < ENOUGH_LINES &&
                  lines->offset < ENOUGH_BYTES && (c = next_line(lines));)
        for (c = looks_like_pair(c) ? c : skip_token(c); *(c = skip_blanks(c));
             c = skip_token(c), tokens++)
            pairs += looks_like_pair(c);
    return 2 * pairs > tokens;
}

static char *refuse_token(Input *input, char *token, const char *problem) {
    *skip_token(token) = '\0';
    lines_refuse(input->lines, "'%s' %s", excerpt(token).text, problem);
    return NULL;
}

/* Stores the pair at `token`, whose index must reach `least`. Returns its end, or NULL. */
static char *read_pair(Input *input, char *token, size_t *least, Entries *entries) {
    char *c = token, mark = '\0';
    size_t index = 0;
    for (; is_digit(*c) && index <= MAX_SPARSE_INDEX; c++)
        index = 10 * index + (size_t)(*c - '0');
    if (index > MAX_SPARSE_INDEX)
        return refuse_token(input, token,
                            "has an index over the limit of " G_STRINGIFY(MAX_SPARSE_INDEX));
    double value = 0;
    const char *end = c > token && *c == ':' ? decimal_scan_padded(c + 1, &value, &mark) : NULL;
    if (!end || !ends_token(*end) || mark == ',')
        return refuse_token(input, token, "is not INDEX:VALUE with a finite number, like 12:0.5");
    if (index < *least)
        return refuse_token(input, token, "is out of order; indices must rise along a line");
    if (!entries_add(entries, index, value, input->lines))
        return NULL;
    *least = index + 1;
    return token + (end - token);
}

/* Returns what follows the label, or NULL. */
static char *read_label(Input *input, char *line, Row *row) {
    const ReadOptions *options = input->options;
    bool optional = input->lacks_label || options->keep_unlabelled;
    row->label = "";
    if (optional && looks_like_pair(line))
        return line;
    char *end = skip_token(line), *rest = skip_blanks(end);
    *end = '\0';
    if (strchr(line, ','))
        return refuse_token(input, line, "has a comma; a row takes one label");
    if (looks_like_pair(line) || (!optional && g_str_equal(line, "?")))
        return refuse_token(input, line, "stands where the row's label should be");
    row->label = line;
    return rest;
}

static bool next_row(Input *input, Row *row, Entries *entries) {
    char *c = next_line(input->lines);
    *row = (Row){.line = input->lines->number, .label_line = input->lines->number};
    if (!c || !(c = read_label(input, c, row)))
        return false;
    if (g_str_has_prefix(c, "qid:"))
        c = skip_blanks(skip_token(c));
    for (size_t least = 0; *c; c = skip_blanks(c))
        if (!(c = read_pair(input, c, &least, entries)))
            return false;
    return true;
}

static bool set_row_aside(Input *input, Lines *piece, size_t *entries) {
    const char *line = lines_set_aside(input->lines, piece);
    *entries = line ? bytes_count(line, input->lines->length, ':') : 0;
    return line != NULL;
}

static bool open_libsvm(Input *input, GError **error) {
    const ReadOptions *options = input->options;
    Lines *lines = input->lines;
    input->label_groups = words_include("1|label", options->group);
    input->label_is_categorical = words_include("1|label", options->categorical);
    if ((options->label && !words_include("1|none", options->label)) ||
        (options->group && !words_include("1|label|none", options->group)) ||
        (options->categorical && !input->label_is_categorical) || options->numeric ||
        (options->ignore && !g_str_equal(options->ignore, "0")) ||
        (options->include && !g_str_equal(options->include, "0")))
        return fail_input(error,
                          "%s: LIBSVM text has its label first and no columns to choose; only "
                          "index 0 can be ignored or included",
                          lines->name);
    input->dataset->schema.format = "LIBSVM text";
    input->sparse = true;
    const char *first = next_line(lines);
    input->lacks_label = first && looks_like_pair(first);
    if (first && strstr(first, "qid:"))
        dataset_note(input->dataset, "the query IDs (qid) are left out");
    lines_rewind(lines);
    return true;
}

const Format libsvm_format = {
    .recognise = recognise, .open = open_libsvm, .next = next_row, .set_aside = set_row_aside};
