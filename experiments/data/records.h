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

/* NULL at the end, or on a fault, which is left in the Lines. */
const Record *records_next(Records *records);

/* True if the record has `width` fields, apart from empty ones after them. */
bool record_fits(const Record *record, size_t width);
