#include "model/line_reader.h"

#include "base/growth.h"
#include "base/limits.h"
#include "text/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 16 };

bool cursor_refuse(Cursor *cursor, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!cursor->fault)
        fail_input(&cursor->fault, "%s:%zu: %s", cursor->name, cursor->line, message);
    return false;
}

bool line_reader_open(LineReader *reader, const char *path, GError **error) {
    bool is_input = g_str_equal(path, "-");
    *reader = (LineReader){.at.name = is_input ? "standard input" : path};
    int descriptor = is_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    if (descriptor < 0 || fstat(descriptor, &about) != 0 ||
        !(reader->file = gzdopen(descriptor, "rb")))
        return fail_input(error, "cannot read %s: %s", reader->at.name, g_strerror(errno));
    if (S_ISDIR(about.st_mode))
        return fail_input(error, "cannot read %s: %s", path, g_strerror(EISDIR));
    /* Deflate makes nothing more than 1,032 times smaller. */
    double ratio = gzdirect(reader->file) ? 1 : 1032;
    reader->most_bytes = S_ISREG(about.st_mode) ? ratio * (double)about.st_size : INFINITY;
    return true;
}

void line_reader_clear(LineReader *reader) {
    if (reader->file)
        gzclose(reader->file);
    g_free(reader->buffer);
    g_clear_error(&reader->at.fault);
}

/* False at the end, or after a fault. */
static bool read_more(LineReader *reader) {
    size_t held = reader->end - reader->start, wanted = MAX(held, BLOCK_BYTES);
    if (held > MAX_LINE_BYTES)
        return cursor_refuse(&reader->at, "the line is over the limit of %d MiB", MAX_LINE_MIB);
    if (reader->buffer)
        memmove(reader->buffer, reader->buffer + reader->start, held);
    reader->start = 0;
    reader->end = held;
    if (!reader->buffer || held + wanted > reader->capacity) {
        reader->capacity = 2 * wanted;
        if (!array_resize(&reader->buffer, reader->capacity + 1 + PADDING_BYTES, 1, reader->at.name,
                          &reader->at.fault))
            return false;
    }
    int count = gzread(reader->file, reader->buffer + held, (unsigned)wanted), code = Z_OK;
    reader->end += (size_t)MAX(count, 0);
    memset(reader->buffer + reader->end, 0, 1 + PADDING_BYTES);
    const char *cause = count > 0 ? "" : gzerror(reader->file, &code);
    if (code != Z_OK)
        return cursor_refuse(&reader->at, "the model file is truncated or damaged: %s",
                             strchr(cause, ' ') ? strchr(cause, ' ') + 1 : cause);
    return count > 0;
}

char *line_reader_next(LineReader *reader) {
    reader->at.line++;
    char *end = NULL;
    while (!reader->at.fault &&
           !(end = reader->buffer
                       ? memchr(reader->buffer + reader->start, '\n', reader->end - reader->start)
                       : NULL) &&
           read_more(reader))
        continue;
    if (reader->at.fault || reader->start == reader->end)
        return NULL;
    char *line = reader->buffer + reader->start;
    end = end ?: reader->buffer + reader->end;
    reader->start = MIN((size_t)(end - reader->buffer) + 1, reader->end);
    if (memchr(line, '\0', (size_t)(end - line))) {
        cursor_refuse(&reader->at, "the line holds a NUL byte, so it is not text");
        return NULL;
    }
    end -= end > line && end[-1] == '\r';
    *end = '\0';
    return reader->at.line == 1 && g_str_has_prefix(line, "\xEF\xBB\xBF") ? line + 3 : line;
}
