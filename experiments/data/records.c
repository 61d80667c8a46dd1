/* libcsv reads the records that need their quotes. The others are cut up where they lie, which is
 * several times quicker. */
#include "data/records.h"

#include "data/bytes.h"
#include "data/input_limits.h"

#include <csv.h>
#include <string.h>

struct Records {
    Lines *lines;
    char delimiter;
    Record record;
    size_t capacity;

    struct csv_parser parser;
    GString *unquoted; /* the fields that libcsv gave, with a NUL after each */
    bool record_ended;
};

static Records *records_from_here(Lines *lines, char delimiter) {
    Records *records = g_new0(Records, 1);
    records->lines = lines;
    records->delimiter = delimiter;
    records->unquoted = g_string_new(NULL);
    /* Unless it is strict, an unclosed quote joins rows up to the next quote. */
    csv_init(&records->parser, CSV_STRICT | CSV_EMPTY_IS_NULL);
    csv_set_delim(&records->parser, (unsigned char)delimiter);
    csv_set_blk_size(&records->parser, 1 << 20);
    return records;
}

Records *records_new(Lines *lines, char delimiter) {
    lines_rewind(lines);
    return records_from_here(lines, delimiter);
}

Records *records_of_piece(const Records *whole, Lines *piece) {
    return records_from_here(piece, whole->delimiter);
}

void records_free(Records *records) {
    csv_free(&records->parser);
    g_string_free(records->unquoted, true);
    g_free(records->record.fields);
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

static void split_in_place(Records *records, char *line, size_t length) {
    const char delimiter = records->delimiter;
    char *start = line;
    size_t width = 0;
    line[length++] = delimiter;
    for (size_t at = 0; at < length; at += PADDING_BYTES)
        for (uint64_t ends = bytes_matching(line + at, length - at, delimiter); ends;
             ends &= ends - 1) {
            char *end = line + at + __builtin_ctzll(ends);
            if (delimiter != ' ' || end > start) {
                if (width == records->capacity && !make_room(records))
                    return;
                records->record.fields[width++] = trimmed(start, end);
            }
            start = end + 1;
        }
    line[length - 1] = '\0';
    records->record.width = width;
}

static void on_field(void *text, size_t length, void *context) {
    Records *records = context;
    if ((!text && records->delimiter == ' ') || records->lines->fault)
        return;
    if (records->record.width == records->capacity && !make_room(records))
        return;
    g_string_append_c(g_string_append_len(records->unquoted, text, (gssize)length), '\0');
    records->record.width++;
}

static void on_record_end(int terminator G_GNUC_UNUSED, void *context) {
    static const char padding[PADDING_BYTES];
    Records *records = context;
    char *start = g_string_append_len(records->unquoted, padding, sizeof padding)->str;
    for (size_t j = 0; j < records->record.width; j++) {
        char *end = start + strlen(start);
        records->record.fields[j] = trimmed(start, end);
        start = end + 1;
    }
    records->record_ended = true;
}

static bool feed(Records *records, const char *text) {
    size_t length = strlen(text);
    return csv_parse(&records->parser, text, length, on_field, on_record_end, records) == length;
}

static void split_quoted(Records *records, const char *line) {
    Lines *lines = records->lines;
    g_string_truncate(records->unquoted, 0);
    records->record_ended = false;
    for (size_t bytes = 0; line && bytes <= MAX_LINE_BYTES; line = lines_next(lines)) {
        if (!feed(records, line) || !feed(records, "\n"))
            break;
        if (records->record_ended)
            return;
        bytes += strlen(line) + 1;
    }
    lines_fail(lines, records->record.line, "column %zu: %s", records->record.width + 1,
               line && lines->number == records->record.line
                   ? "a misplaced quote; quote the whole field, and double the quotes inside it"
                   : "a quote is opened and not closed");
}

/* A quote inside a field, as in 5" nail, is an ordinary character. */
static bool opens_field(const char *line, const char *quote, char delimiter) {
    while (quote > line && quote[-1] != delimiter && is_blank(quote[-1]))
        quote--;
    return quote == line || quote[-1] == delimiter;
}

/* The quote that closes a field which would be the same without its quotes; or NULL. */
static char *needless_closing_quote(char *opening, char delimiter) {
    char *c = opening + 1;
    while (*c && *c != '"' && *c != delimiter)
        c++;
    bool vanishes = delimiter == ' ' && c == opening + 1;
    return *c == '"' && (!c[1] || c[1] == delimiter) && !vanishes ? c : NULL;
}

/* Turns into spaces what counts as such, like the quotes that R puts round every word. False if
 * some field needs its quotes. */
static bool make_plain(char *line, char delimiter) {
    for (char *tab = line; delimiter == ' ' && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    for (char *quote = line; (quote = strchr(quote, '"')); quote++) {
        if (!opens_field(line, quote, delimiter))
            continue;
        char *opening = quote;
        if (!(quote = needless_closing_quote(opening, delimiter)))
            return false;
        *opening = *quote = ' ';
    }
    return true;
}

/* Where libcsv accepts a record, it ends with the line that makes its quotes even in number. */
bool records_set_aside(Records *records, Lines *piece) {
    Lines *lines = records->lines;
    size_t start = piece->end;
    char *line = lines_set_aside(lines, piece);
    if (!line)
        return false;
    size_t quotes = bytes_count(line, lines->length, '"');
    if (quotes % 2 && !make_plain(line, records->delimiter))
        while (quotes % 2 && piece->end - start <= MAX_LINE_BYTES + lines->length + 1 &&
               (line = lines_set_aside(lines, piece)))
            quotes += bytes_count(line, lines->length, '"');
    return true;
}

bool record_fits(const Record *record, size_t width) {
    for (size_t j = width; j < record->width; j++)
        if (*record->fields[j])
            return false;
    return record->width >= width;
}

const Record *records_next(Records *records) {
    Record *record = &records->record;
    for (char *line; (line = lines_next(records->lines));) {
        record->width = 0;
        record->line = records->lines->number;
        if (make_plain(line, records->delimiter))
            split_in_place(records, line, records->lines->length);
        else
            split_quoted(records, line);
        if (!records->lines->fault && !record_fits(record, 0))
            return record;
    }
    return NULL;
}
