/* The fields are cut out where they lie. libcsv does not tell "NA" from NA, and with it a whole
 * `fit` of a large table takes 1.4 times as long. */
#include "data/formats/records.h"

#include "base/limits.h"
#include "text/bytes.h"

#include <string.h>

struct Records {
    Lines *lines;
    char separator;
    Record record;
    size_t capacity;
    bool *quoted;
    GString *joined; /* the lines of a record that has several */
};

Records *records_new(Lines *lines, char separator) {
    Records records = {.lines = lines, .separator = separator, .joined = g_string_new(NULL)};
    return g_memdup2(&records, sizeof records);
}

void records_free(Records *records) {
    g_string_free(records->joined, true);
    g_free(records->record.fields);
    g_free(records->quoted);
    g_free(records);
}

static bool is_blank(char c) {
    return (unsigned char)c <= ' ' && (c == ' ' || c == '\t');
}

static bool make_room(Records *records) {
    if (records->capacity == MAX_COLUMNS)
        return lines_fail(records->lines, records->record.line,
                          "the row is wider than the limit of %d columns", MAX_COLUMNS);
    records->capacity = MIN(2 * records->capacity + 64, MAX_COLUMNS);
    records->record.fields = g_renew(char *, records->record.fields, records->capacity);
    records->quoted = g_renew(bool, records->quoted, records->capacity);
    return true;
}

static inline char *trimmed(char *start, char *end) {
    *end = '\0';
    while (is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        *--end = '\0';
    return start;
}

static void split_plain(Records *records, char *line, size_t length) {
    const char separator = records->separator;
    char *start = line;
    size_t width = 0;
    for (char *tab = line; separator == ' ' && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    line[length++] = separator;
    for (size_t at = 0; at < length; at += PADDING_BYTES)
        for (uint64_t ends = bytes_matching(line + at, length - at, separator); ends;
             ends &= ends - 1) {
            char *end = line + at + __builtin_ctzll(ends);
            if (separator != ' ' || end > start) {
                if (width == records->capacity && !make_room(records))
                    return;
                records->record.fields[width++] = trimmed(start, end);
            }
            start = end + 1;
        }
    line[length - 1] = '\0';
    records->record.width = width;
}

static inline bool separates(char c, char separator) {
    return c == separator || (separator == ' ' && c == '\t');
}

/* A quote opens a field only at its start. Elsewhere, as in 5" nail, it is an ordinary character.
 */
static bool ends_in_quotes(const char *line, char separator, bool is_open) {
    for (const char *quote = line; (quote = strchr(quote, '"')); quote++) {
        const char *start = quote;
        while (start > line && is_blank(start[-1]) && !separates(start[-1], separator))
            start--;
        if (is_open && quote[1] == '"')
            quote++;
        else
            is_open = !is_open && (start == line || separates(start[-1], separator));
    }
    return is_open;
}

/* Moves the text of the quoted field at `c` to `*end`, and returns what follows it; or NULL. */
static char *unquote(char *c, char separator, char **end) {
    for (c++; *c != '"' || *++c == '"'; c++)
        if (!(*(*end)++ = *c))
            return NULL;
    while (is_blank(*c) && !separates(*c, separator))
        c++;
    return !*c || separates(*c, separator) ? c : NULL;
}

static void split_quoted(Records *records, char *c, bool is_open) {
    Record *record = &records->record;
    const char separator = records->separator;
    for (bool more = true; more; c++) {
        while (is_blank(*c) && (*c != separator || separator == ' '))
            c++;
        if ((!*c && separator == ' ') ||
            (record->width == records->capacity && !make_room(records)))
            break;
        char *start = c, *end = c;
        if (!(records->quoted[record->width] = *c == '"')) {
            while (*c && !separates(*c, separator))
                end = ++c;
        } else if (!(c = unquote(c, separator, &end))) {
            lines_fail(records->lines, record->line, "column %zu: %s", record->width + 1,
                       is_open ? "a quote is opened and not closed"
                               : "a misplaced quote; quote the whole field, and double the quotes "
                                 "inside it");
            return;
        }
        more = *c;
        record->fields[record->width++] = trimmed(start, end);
    }
    record->quoted = records->quoted;
}

static char *join_lines(Records *records, const char *line) {
    static const char padding[PADDING_BYTES];
    GString *text = g_string_assign(records->joined, line);
    for (bool is_open = true;
         is_open && text->len <= MAX_LINE_BYTES && (line = lines_next(records->lines));) {
        g_string_append(g_string_append_c(text, '\n'), line);
        is_open = ends_in_quotes(line, records->separator, true);
    }
    return g_string_append_len(text, padding, sizeof padding)->str;
}

bool records_set_aside(Lines *lines, char separator, Lines *piece) {
    size_t start = piece->end;
    const char *line = lines_set_aside(lines, piece);
    for (bool is_open = false; line && (is_open = ends_in_quotes(line, separator, is_open)) &&
                               piece->end - start <= MAX_LINE_BYTES + 1;)
        line = lines_set_aside(lines, piece);
    return piece->end > start;
}

bool record_fits(const Record *record, size_t width) {
    for (size_t j = width; j < record->width; j++)
        if (*record->fields[j])
            return false;
    return record->width >= width;
}

const Record *records_next(Records *records) {
    Record *record = &records->record;
    Lines *lines = records->lines;
    char *line = lines_next(lines);
    while (line && !line[strspn(line, records->separator == '\t' ? " " : " \t")])
        line = lines_next(lines);
    if (!line)
        return NULL;
    *record = (Record){.fields = record->fields, .line = lines->number};
    if (!memchr(line, '"', lines->length))
        split_plain(records, line, lines->length);
    else if (!ends_in_quotes(line, records->separator, false))
        split_quoted(records, line, false);
    else
        split_quoted(records, join_lines(records, line), true);
    return lines->fault ? NULL : record;
}
