/* Labels in a file of their own: an array, or text with a label on each line and perhaps a header.
 */
#pragma once

#include "data/input.h"

/* Refuses a file that has not one label for each of the `rows` of the file `data`. */
LabelFile *label_file_open(const DataSource *source, size_t rows, const char *data, GError **error);
void label_file_free(LabelFile *file);
const char *label_file_name(const LabelFile *file);

/* Gives `row` the next label. */
bool label_file_next(LabelFile *file, Row *row, GError **error);
