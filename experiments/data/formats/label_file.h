/* Labels in a file of their own: an array, or text with a label on each line and perhaps a header.
 */
#pragma once

#include "data/formats/format.h"

/* Refuses a file that has not one label for each row of `data`, before any row is used. */
Input *label_file_open(DataFile labels, DataFile data, const ReadOptions *options, Dataset *notes,
                       GError **error);

/* Gives `row` the next label. */
bool label_file_next(Input *labels, Row *row, GError **error);
