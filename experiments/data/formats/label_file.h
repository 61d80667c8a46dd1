/* Labels in a file of their own: an array, or text with a label on each line and perhaps a header.
 */
#pragma once

#include "data/formats/format.h"

typedef struct LabelFile LabelFile;

/* Refuses a file that has not one label for each row of `data`, before any row is used. */
LabelFile *label_file_open(DataFile labels, DataFile data, const ReadOptions *options,
                           GError **error);
void label_file_free(LabelFile *file);

/* Gives `row` the next label. */
bool label_file_next(LabelFile *file, Row *row, GError **error);
