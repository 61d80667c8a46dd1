/* Settings and their values as a reader should see them. */
#pragma once

#include "store/cells.h"

/* Names the cell by what sets it apart from the others: "wine, polar, lambda=0.5". */
char *label_of_cell(const StoredCell *cell, const GPtrArray *cells);

/* "digits (stand-in for USPS)". */
char *label_of_dataset(const StoredCell *cell);

/* The cell's value of a key that applies to it. A long number is rounded as far as it stays
 * distinct from those of `others`. */
char *label_of_value(const StoredCell *cell, const char *key, const GPtrArray *others);

/* Valid UTF-8 with a space for each control character. */
char *label_on_one_line(const char *text);

/* Appends ", " unless `list` is empty, and then `item`. */
void label_append(GString *list, const char *item);
