/* One file of a set, as its publisher ships it. */
#pragma once

#include "data/catalogue/catalogue.h"

typedef struct {
    char *name; /* its address or path; inside an archive, ARCHIVE/PATH */
    GBytes *bytes;
} Original;

/* More than a true download of the part could hold, even unpacked. */
static inline size_t originals_most_bytes(const CatalogueEntry *part) {
    enum { SPARE_BYTES = 64 << 20, MOST_BYTES_PER_VALUE = 48 };
    return SPARE_BYTES + MOST_BYTES_PER_VALUE * part->rows * part->dim;
}
