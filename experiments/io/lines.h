/* The lines of a text file in UTF-8, whichever way they end. */
#pragma once

#include "io/unpack.h"

typedef struct {
    const char *name; /* the file, as messages call it */
    size_t number;    /* of the line last returned, from 1 */
    size_t length;    /* of that line */
    GError *fault;    /* why lines_next() returned NULL, unless the file simply ended */

    Unpacker *file;       /* NULL for a piece */
    GError *fault_at_end; /* of a piece: what stopped the reading of its file there */
    guint64 offset;       /* of the file's next byte */
    char *buffer;
    size_t capacity, start, end; /* buffer[start..end) is unread, and NULs pad it */
    bool ended;

    const char *encoding; /* NULL for UTF-8 */
    GIConv converter;
    GByteArray *unconverted;
    GArray *skipped; /* guint64: the first and the last line of each range */
} Lines;

Lines *lines_open(DataFile file, const char *encoding, GError **error);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

/* Makes the lines in a list such as "1-3,20" read as empty ones. False if it is no such list. */
bool lines_skip(Lines *lines, const char *list);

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

/* For a binary file: reads `size` bytes from `offset`, and returns how many there were. */
size_t lines_read_bytes(Lines *lines, guint64 offset, void *bytes, size_t size);

/* Sets the fault to "NAME:LINE: MESSAGE", and is false. */
bool lines_fail(Lines *lines, size_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define lines_refuse(lines, ...) lines_fail(lines, (lines)->number, __VA_ARGS__)

/* False if there was a fault, which then moves to `error`. */
bool lines_check(Lines *lines, GError **error);
