/* The lines of a model file, which may be gzip'd. */
#pragma once

#include "base/error.h"

/* A place in a file, and the first fault that was found in it. */
typedef struct {
    const char *name;
    size_t line; /* the last that was read, from 1 */
    GError *fault;
} Cursor;

/* Sets the fault to "NAME:LINE: MESSAGE" unless there is one, and is false. */
bool cursor_refuse(Cursor *cursor, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef struct {
    Cursor at;
    double most_bytes; /* that the text can have; infinite if that is unknown */
    struct gzFile_s *file;
    char *buffer;
    size_t capacity, start, end; /* buffer[start..end) is unread */
} LineReader;

/* "-" is standard input. */
bool line_reader_open(LineReader *reader, const char *path, GError **error);
void line_reader_clear(LineReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LineReader, line_reader_clear)

/* The next line without its end, which is padded (text/bytes.h) and lasts until the next call. It
 * is NULL at the end, or after a fault. */
char *line_reader_next(LineReader *reader);
