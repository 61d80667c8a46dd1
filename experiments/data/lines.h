/* The lines of a text file, plain or gzip'd, whichever way they end. */
#pragma once

#include "common/error.h"

#include <zlib.h>

typedef struct {
    const char *name; /* the file, as messages call it */
    size_t number;    /* of the line last returned, from 1 */
    size_t length;    /* of that line */
    GError *fault;    /* why lines_next() returned NULL, unless the file simply ended */

    gzFile file;          /* NULL for a piece */
    GError *fault_at_end; /* of a piece: what stopped the reading of its file there */
    guint64 file_bytes, text_bytes;
    char *buffer;
    size_t capacity, start, end; /* buffer[start..end) is unread, and NULs pad it */
    bool ended;
} Lines;

Lines *lines_open(const char *path, const char *name, GError **error);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

/* The next line without its end, which the caller may change and use until the next call. It is
 * padded (bytes.h). */
char *lines_next(Lines *lines);

/* Goes back to the first line, and forgets any fault. */
void lines_rewind(Lines *lines);

/* A piece holds some lines of a file, for another thread to read under the same numbers. */
Lines *lines_new_piece(const Lines *whole);

/* Empties the piece, which is to go on from where `whole` is. */
void lines_start_piece(Lines *piece, const Lines *whole);

/* As lines_next(), but the piece gets a copy of the line, or the fault. */
char *lines_set_aside(Lines *whole, Lines *piece);

/* For a binary file: reads `size` bytes from `offset`, and returns how many there were. Lines can
 * be read again after lines_rewind(). */
size_t lines_read_bytes(Lines *lines, guint64 offset, void *bytes, size_t size);

/* Sets the fault to "NAME:LINE: MESSAGE", and is false. */
bool lines_fail(Lines *lines, size_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* False if there was a fault, which then moves to `error`. */
bool lines_check(Lines *lines, GError **error);
