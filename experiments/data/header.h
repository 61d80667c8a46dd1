/* Tells a table's title rows and header from its data. */
#pragma once

#include "data/sample.h"
#include "data/source.h"

/* Gives `dataset` a column for each of the sample's, named if there is a header, and notes the rows
 * that are passed over. Returns the line where the data starts, or 0 on an error. */
size_t header_read(const Sample *sample, const ReadOptions *options, Dataset *dataset,
                   const char *name, GError **error);
