/* Rewrites a publisher's files as CSV with the label last, or as LIBSVM text. */
#pragma once

#include "data/catalogue/originals.h"

#include <zlib.h>

/* Refuses any line that does not fit the part's layout and width. Features keep their spelling. */
bool convert_originals(const CatalogueEntry *part, const GPtrArray *originals, gzFile out,
                       GError **error);
