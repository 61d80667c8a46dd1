#include "data/lines.h"

#include "data/bytes.h"
#include "data/growth.h"
#include "data/input_limits.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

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

Lines *lines_open(const char *path, const char *name, GError **error) {
    struct stat status;
    gzFile file = stat(path, &status) ? NULL : gzopen(path, "rbe");
    if (!file) {
        fail_input(error, "%s: %s", name, g_strerror(errno));
        return NULL;
    }
    gzbuffer(file, BLOCK_BYTES / 2);
    Lines *lines = lines_new(name);
    lines->file = file;
    lines->file_bytes = (guint64)status.st_size;
    return lines;
}

void lines_free(Lines *lines) {
    gzclose(lines->file);
    g_clear_error(&lines->fault);
    g_clear_error(&lines->fault_at_end);
    g_free(lines->buffer);
    g_free(lines);
}

void lines_rewind(Lines *lines) {
    g_clear_error(&lines->fault);
    gzclearerr(lines->file);
    lines->number = lines->start = lines->text_bytes = 0;
    end_text_at(lines, 0);
    lines->ended = false;
    if (gzrewind(lines->file))
        lines_fail(lines, 1, "cannot go back to the start: %s", g_strerror(errno));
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

/* The ratio so far shows early when a file will end far past the limit. */
static bool unpacks_too_far(const Lines *lines) {
    if (lines->text_bytes < 2 * MAX_LINE_BYTES || gzdirect(lines->file))
        return false;
    double share_read = (double)gzoffset(lines->file) / (double)lines->file_bytes;
    return lines->text_bytes > MAX_STREAM_BYTES ||
           (double)lines->text_bytes > 2 * share_read * (double)MAX_STREAM_BYTES;
}

static bool check_end(Lines *lines) {
    int status = Z_OK;
    gzerror(lines->file, &status);
    lines->ended = true;
    if (status == Z_ERRNO)
        return lines_fail(lines, lines->number + 1, "%s", g_strerror(errno));
    return status == Z_OK || lines_fail(lines, lines->number + 1, "the gzip data is %s",
                                        status == Z_BUF_ERROR ? "truncated" : "damaged");
}

static bool read_block(Lines *lines) {
    size_t kept = lines->end - lines->start;
    if (unpacks_too_far(lines))
        return lines_fail(lines, lines->number + 1,
                          "the decompressed size is over the limit of %d GiB; unpack it first",
                          MAX_STREAM_GIB);
    if (lines->start)
        memmove(lines->buffer, lines->buffer + lines->start, kept);
    if (!reserve_text(lines, kept + BLOCK_BYTES, &lines->fault))
        return false;
    int count = gzread(lines->file, lines->buffer + kept, BLOCK_BYTES);
    if (!count) {
        /* zlib misses a truncation that comes just as a block fills, until it is asked again. */
        gzclearerr(lines->file);
        count = gzread(lines->file, lines->buffer + kept, BLOCK_BYTES);
    }
    lines->start = 0;
    end_text_at(lines, kept + (size_t)MAX(count, 0));
    lines->text_bytes += lines->end - kept;
    return count > 0 || check_end(lines);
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
            lines_fail(lines, lines->number,
                       "a NUL byte: this is not UTF-8 text; save the table as CSV in UTF-8");
            return NULL;
        }
        lines->start += line[length] == '\r' && line[length + 1] == '\n' ? 2 : 1;
    }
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
    size_t count = 0;
    if ((guint64)gztell(lines->file) == offset ||
        gzseek(lines->file, (z_off_t)offset, SEEK_SET) >= 0)
        count = gzfread(bytes, 1, size, lines->file);
    if (count < size)
        check_end(lines);
    return count;
}
