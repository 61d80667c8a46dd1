/* libcsv reads the records that have a quoted field. The others are cut up where they lie, which
 * is several times quicker. */
#include "data/records.h"

#include "data/input_limits.h"

#include <csv.h>
#include <string.h>

struct Records {
    Lines *lines;
    char delimiter;
    Record record;
    size_t capacity;

    struct csv_parser parser;
    GStringChunk *unquoted; /* the fields that libcsv gave */
    bool record_ended;
};

Records *records_new(Lines *lines, char delimiter) {
    Records *records = g_new0(Records, 1);
    records->lines = lines;
    records->delimiter = delimiter;
    records->unquoted = g_string_chunk_new(1 << 12);
    /* Unless it is strict, an unclosed quote joins rows up to the next quote. */
    csv_init(&records->parser, CSV_STRICT | CSV_EMPTY_IS_NULL);
    csv_set_delim(&records->parser, (unsigned char)delimiter);
    csv_set_blk_size(&records->parser, 1 << 20);
    lines_rewind(lines);
    return records;
}

void records_free(Records *records) {
    csv_free(&records->parser);
    g_string_chunk_free(records->unquoted);
    g_free(records->record.fields);
    g_free(records);
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static bool make_room(Records *records) {
    if (records->capacity == MAX_COLUMNS)
        return lines_fail(records->lines, records->record.line,
                          "the row is wider than the limit of %d columns", MAX_COLUMNS);
    records->capacity = MIN(2 * records->capacity + 64, MAX_COLUMNS);
    records->record.fields = g_renew(char *, records->record.fields, records->capacity);
    return true;
}

static inline bool add_field(Records *records, char *start, char *end) {
    if (records->record.width == records->capacity && !make_room(records))
        return false;
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    *end = '\0';
    records->record.fields[records->record.width++] = start;
    return true;
}

static void split_in_place(Records *records, char *line) {
    const char delimiter = records->delimiter;
    for (bool more = true; more;) {
        char *start = line;
        while (*line && *line != delimiter)
            line++;
        more = *line;
        if ((line > start || delimiter != ' ') && !add_field(records, start, line))
            return;
        line++;
    }
}

static void on_field(void *text, size_t length, void *context) {
    Records *records = context;
    if ((!text && records->delimiter == ' ') || records->lines->fault)
        return;
    char *copy = g_string_chunk_insert_len(records->unquoted, text ? text : "", (gssize)length);
    add_field(records, copy, copy + length);
}

static void on_record_end(int terminator G_GNUC_UNUSED, void *context) {
    ((Records *)context)->record_ended = true;
}

static bool feed(Records *records, const char *text) {
    size_t length = strlen(text);
    return csv_parse(&records->parser, text, length, on_field, on_record_end, records) == length;
}

static void split_quoted(Records *records, const char *line) {
    Lines *lines = records->lines;
    g_string_chunk_clear(records->unquoted);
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
static bool has_quoted_field(const char *line, char delimiter) {
    for (const char *quote = line; (quote = strchr(quote, '"')); quote++) {
        const char *start = quote;
        while (start > line && start[-1] != delimiter && is_blank(start[-1]))
            start--;
        if (start == line || start[-1] == delimiter)
            return true;
    }
    return false;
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
        if (records->delimiter == ' ')
            for (char *tab = line; (tab = strchr(tab, '\t'));)
                *tab = ' ';
        if (has_quoted_field(line, records->delimiter))
            split_quoted(records, line);
        else
            split_in_place(records, line);
        if (!records->lines->fault && !record_fits(record, 0))
            return record;
    }
    return NULL;
}
