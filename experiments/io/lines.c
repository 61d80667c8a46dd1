#include "io/lines.h"

#include "base/growth.h"
#include "base/limits.h"
#include "base/text.h"
#include "text/bytes.h"
#include "text/field.h"

#include <errno.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16 };

static Lines *lines_new(const char *name) {
    Lines *lines = g_new(Lines, 1);
    *lines = (Lines){.name = name, .buffer = g_malloc0(PADDING_BYTES), .capacity = PADDING_BYTES};
    return lines;
}

static void end_text_at(Lines *lines, size_t end) {
    lines->end = end;
    memset(lines->buffer + end, 0, PADDING_BYTES);
}

static bool reserve_text(Lines *lines, size_t bytes, GError **error) {
    if (bytes + PADDING_BYTES <= lines->capacity)
        return true;
    size_t capacity = grown_capacity(bytes + PADDING_BYTES);
    if (!array_resize(&lines->buffer, capacity, 1, lines->name, error))
        return false;
    lines->capacity = capacity;
    return true;
}

Lines *lines_open(DataFile file, const char *encoding, GError **error) {
    g_autoptr(Lines) lines = lines_new(data_file_name(file));
    if (encoding) {
        if ((lines->converter = g_iconv_open("UTF-8", encoding)) == (GIConv)-1) {
            fail_input(error, "'%s' is no encoding; `iconv -l` lists them", excerpt(encoding).text);
            return NULL;
        }
        lines->encoding = encoding;
        lines->unconverted = g_byte_array_new();
    }
    return (lines->file = unpacker_open(file, error)) ? g_steal_pointer(&lines) : NULL;
}

void lines_free(Lines *lines) {
    if (lines->encoding) {
        g_iconv_close(lines->converter);
        g_byte_array_unref(lines->unconverted);
    }
    g_clear_pointer(&lines->file, unpacker_free);
    g_clear_pointer(&lines->skipped, g_array_unref);
    g_clear_error(&lines->fault);
    g_clear_error(&lines->fault_at_end);
    g_free(lines->buffer);
    g_free(lines);
}

bool lines_skip(Lines *lines, const char *list) {
    g_auto(GStrv) ranges = split_list(list);
    if (!lines->skipped)
        lines->skipped = g_array_new(false, false, sizeof(guint64));
    for (char **range = ranges; *range; range++) {
        g_auto(GStrv) texts = g_strsplit(*range, "-", 2);
        guint64 ends[2];
        if (!*texts || !g_ascii_string_to_unsigned(*texts, 10, 1, G_MAXINT64, ends, NULL) ||
            !g_ascii_string_to_unsigned(texts[!!texts[1]], 10, *ends, G_MAXINT64, ends + 1, NULL))
            return false;
        g_array_append_vals(lines->skipped, ends, 2);
    }
    return true;
}

static bool is_skipped(const Lines *lines) {
    for (guint i = 0; lines->skipped && i < lines->skipped->len; i += 2)
        if (lines->number >= g_array_index(lines->skipped, guint64, i) &&
            lines->number <= g_array_index(lines->skipped, guint64, i + 1))
            return true;
    return false;
}

void lines_rewind(Lines *lines) {
    g_clear_error(&lines->fault);
    lines->number = lines->start = lines->offset = 0;
    end_text_at(lines, 0);
    lines->ended = false;
    if (lines->encoding) {
        /* A converter that is only reset does not look for a byte-order mark again. */
        g_iconv_close(lines->converter);
        lines->converter = g_iconv_open("UTF-8", lines->encoding);
        g_byte_array_set_size(lines->unconverted, 0);
    }
}

bool lines_fail(Lines *lines, size_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!lines->fault)
        fail_input(&lines->fault, "%s:%zu: %s", lines->name, line, message);
    return false;
}

bool lines_check(Lines *lines, GError **error) {
    if (!lines->fault)
        return true;
    g_propagate_error(error, g_steal_pointer(&lines->fault));
    return false;
}

/* Replaces the `count` bytes at `text` by their UTF-8, of at most `room` bytes. A character that a
 * block cuts in two waits for the next, and so does a fault, until the lines above it are read. */
static size_t convert(Lines *lines, char *text, size_t count, size_t room, const char **problem) {
    GByteArray *bytes = g_byte_array_append(lines->unconverted, (guint8 *)text, (guint)count);
    char *in = (char *)bytes->data, *out = text;
    gsize left = bytes->len;
    bool stuck = left && g_iconv(lines->converter, &in, &left, &out, &room) == (gsize)-1;
    g_byte_array_remove_range(bytes, 0, bytes->len - (guint)left);
    if (stuck && out == text && !*problem)
        *problem = "this is not text in the given --encoding";
    return (size_t)(out - text);
}

static bool read_block(Lines *lines) {
    size_t kept = lines->end - lines->start, room = BLOCK_BYTES * (lines->encoding ? 8 : 1);
    if (lines->start)
        memmove(lines->buffer, lines->buffer + lines->start, kept);
    if (!reserve_text(lines, kept + room, &lines->fault))
        return false;
    const char *problem = NULL;
    char *text = lines->buffer + kept;
    size_t count = unpacker_read(lines->file, lines->offset, text, BLOCK_BYTES, &problem);
    lines->offset += count;
    if (lines->encoding)
        count = convert(lines, text, count, room, &problem);
    lines->start = 0;
    end_text_at(lines, kept + count);
    lines->ended = !count;
    return count || !problem ||
           lines_fail(lines, lines->number + 1 + (kept && strchr("\r\n", text[-1])), "%s", problem);
}

/* Reads until the buffer holds the next line and the byte after its end, which may be the LF of a
 * CRLF. */
static bool buffer_line(Lines *lines, size_t *length) {
    for (*length = 0;;) {
        *length += strcspn(lines->buffer + lines->start + *length, "\r\n");
        if (*length > MAX_LINE_BYTES)
            return lines_fail(lines, lines->number + 1,
                              "the line is longer than the limit of %d MiB", MAX_LINE_MIB);
        if (lines->start + *length + 1 < lines->end || lines->ended)
            return true;
        if (!read_block(lines))
            return false;
    }
}

char *lines_next(Lines *lines) {
    size_t length = 0;
    if (lines->fault || !buffer_line(lines, &length))
        return NULL;
    if (lines->start == lines->end) {
        lines->fault = g_steal_pointer(&lines->fault_at_end);
        return NULL;
    }
    char *line = lines->buffer + lines->start;
    lines->number++;
    lines->start += length;
    if (lines->start < lines->end) {
        if (!line[length]) {
            enum { TAR_MARK = 257 };
            bool is_tar =
                lines->end > TAR_MARK && g_str_has_prefix(lines->buffer + TAR_MARK, "ustar");
            lines_refuse(lines, "%s",
                         is_tar ? "this is a tar archive; unpack it first"
                                : "a NUL byte: this is not UTF-8 text; for a spreadsheet's "
                                  "\"Unicode text\", give --encoding UTF-16");
            return NULL;
        }
        lines->start += line[length] == '\r' && line[length + 1] == '\n' ? 2 : 1;
    }
    if (is_skipped(lines))
        length = 0;
    line[length] = '\0';
    size_t mark = lines->number == 1 && g_str_has_prefix(line, "\xEF\xBB\xBF") ? 3 : 0;
    lines->length = length - mark;
    return line + mark;
}

Lines *lines_new_piece(const Lines *whole) {
    Lines *piece = lines_new(whole->name);
    piece->ended = true;
    return piece;
}

void lines_start_piece(Lines *piece, const Lines *whole) {
    piece->number = whole->number;
    piece->start = 0;
    end_text_at(piece, 0);
}

char *lines_set_aside(Lines *whole, Lines *piece) {
    char *line = lines_next(whole);
    if (!line || !reserve_text(piece, piece->end + whole->length + 1, &whole->fault)) {
        if (whole->fault && !piece->fault_at_end)
            piece->fault_at_end = g_error_copy(whole->fault);
        return NULL;
    }
    memcpy(piece->buffer + piece->end, line, whole->length);
    end_text_at(piece, piece->end + whole->length + 1);
    piece->buffer[piece->end - 1] = '\n';
    return line;
}

size_t lines_read_bytes(Lines *lines, guint64 offset, void *bytes, size_t size) {
    const char *problem = NULL;
    size_t count = unpacker_read(lines->file, offset, bytes, size, &problem);
    if (problem)
        lines_fail(lines, lines->number + 1, "%s", problem);
    return count;
}
