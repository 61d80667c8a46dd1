/* The lines of a publisher's file, as fields between spaces or commas. The readers of users' files
 * are not used for this, since they guess, and here the layout is known. */
#pragma once

#include "data/catalogue/original.h"
#include "data/catalogue/unpack.h"

typedef struct {
    char **items; /* the fields of the current line */
    size_t count;
    size_t line;   /* its number, from 1 */
    bool has_end;  /* false if the file stops within it */
    GError *fault; /* why fields_next() was false, unless the file simply ended */

    const Original *file;
    Archive *archive;
    GString *text; /* unread from `start` on */
    GPtrArray *list;
    size_t start, total, most_bytes;
    guint32 checksum;
    bool ended;
} Fields;

/* A file that cannot be unpacked gives no lines, and a fault. */
Fields *fields_open(const Original *file, size_t most_bytes);
void fields_free(Fields *fields);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fields, fields_free)

/* Moves to the next line that is not blank. */
bool fields_next(Fields *fields);

/* These are false on a fault, which reads "FILE:LINE: CAUSE" and ends the lines. */
bool fields_fail(Fields *fields, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fields_number(Fields *fields, const char *text, double *value);

/* False if there was a fault, which then moves to `error`. */
bool fields_check(Fields *fields, GError **error);
