/* Splits lines into fields. Records whose fields are all empty are passed over. */
#pragma once

#include "data/lines.h"

typedef struct {
    char **fields; /* without the spaces around them; valid until the next record */
    size_t width;
    size_t line; /* where the record starts */
} Record;

typedef struct Records Records;

/* Starts at the first line. The delimiter ' ' stands for any run of spaces and tabs. */
Records *records_new(Lines *lines, char delimiter);
void records_free(Records *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Records, records_free)

/* Its fields are padded (bytes.h). NULL at the end, or on a fault, which is left in the Lines. */
const Record *records_next(Records *records);

/* Splits the lines of a piece in the way of `whole`. */
Records *records_of_piece(const Records *whole, Lines *piece);

/* Moves the lines of the next record, which may be empty, to the piece. False if there are none. */
bool records_set_aside(Records *records, Lines *piece);

/* True if the record has `width` fields, apart from empty ones after them. */
bool record_fits(const Record *record, size_t width);
