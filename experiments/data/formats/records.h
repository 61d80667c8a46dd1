/* Splits lines into fields, as RFC 4180 has it. An empty line is no record. */
#pragma once

#include "io/lines.h"

typedef struct {
    char **fields; /* without the spaces around them; valid until the next record */
    bool *quoted;  /* for each field; NULL if none is */
    size_t width;
    size_t line; /* where the record starts */
} Record;

typedef struct Records Records;

/* Goes on from where the lines are. The separator ' ' stands for any run of spaces and tabs. */
Records *records_new(Lines *lines, char separator);
void records_free(Records *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Records, records_free)

/* Its fields are padded (bytes.h). NULL at the end, or on a fault, which is left in the Lines. */
const Record *records_next(Records *records);

/* Moves the next record's lines, or an empty line, to the piece. False if there are none. */
bool records_set_aside(Lines *lines, char separator, Lines *piece);

/* True if the record has `width` fields, apart from empty ones after them. */
bool record_fits(const Record *record, size_t width);
