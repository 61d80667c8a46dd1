/* Keys, metrics and values as a reader should see them. */
#pragma once

#include "report/cells.h"

/* "Test mean squared error" for test_mse. */
char *label_of_quantity(const char *name);

/* "λ" for lambda. Most keys stand for themselves. */
const char *label_of_key(const char *key);

/* "digits (stand-in for USPS)". */
char *label_of_dataset(const StoredCell *cell);

/* The cell's value of a key that applies to it. A long number is rounded as far as it stays
 * distinct from those of `others`. */
char *label_of_value(const StoredCell *cell, const char *key, const GPtrArray *others);

/* Valid UTF-8 with a space for each control character. */
char *label_on_one_line(const char *text);

/* Appends ", " unless `list` is empty, and then `item`. */
void label_append(GString *list, const char *item);
