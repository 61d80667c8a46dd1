#include "data/lines.h"

#include "data/growth.h"
#include "data/input_limits.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { BLOCK_BYTES = 1 << 16 };

Lines *lines_open(const char *path, const char *name, GError **error) {
    struct stat status;
    gzFile file = stat(path, &status) ? NULL : gzopen(path, "rbe");
    if (!file) {
        fail_input(error, "%s: %s", name, g_strerror(errno));
        return NULL;
    }
    gzbuffer(file, BLOCK_BYTES / 2);
    Lines *lines = g_new(Lines, 1);
    *lines = (Lines){.name = name,
                     .file = file,
                     .file_bytes = (guint64)status.st_size,
                     .buffer = g_strdup(""),
                     .capacity = 1};
    return lines;
}

void lines_free(Lines *lines) {
    gzclose(lines->file);
    g_clear_error(&lines->fault);
    g_free(lines->buffer);
    g_free(lines);
}

void lines_rewind(Lines *lines) {
    g_clear_error(&lines->fault);
    gzclearerr(lines->file);
    lines->number = lines->start = lines->end = lines->text_bytes = 0;
    lines->buffer[0] = '\0';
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
    size_t kept = lines->end - lines->start, needed = kept + BLOCK_BYTES + 1;
    if (unpacks_too_far(lines))
        return lines_fail(lines, lines->number + 1,
                          "the decompressed size is over the limit of %d GiB; unpack it first",
                          MAX_STREAM_GIB);
    if (lines->start)
        memmove(lines->buffer, lines->buffer + lines->start, kept);
    if (needed > lines->capacity) {
        if (!array_resize(&lines->buffer, grown_capacity(needed), 1, lines->name, &lines->fault))
            return false;
        lines->capacity = grown_capacity(needed);
    }
    int count = gzread(lines->file, lines->buffer + kept, BLOCK_BYTES);
    if (!count) {
        /* zlib misses a truncation that comes just as a block fills, until it is asked again. */
        gzclearerr(lines->file);
        count = gzread(lines->file, lines->buffer + kept, BLOCK_BYTES);
    }
    lines->start = 0;
    lines->end = kept + (size_t)MAX(count, 0);
    lines->buffer[lines->end] = '\0';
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
    if (lines->fault || !buffer_line(lines, &length) || lines->start == lines->end)
        return NULL;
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
    return lines->number == 1 && g_str_has_prefix(line, "\xEF\xBB\xBF") ? line + 3 : line;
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
