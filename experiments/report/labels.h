/* Keys, metrics and values as a reader should see them. */
#pragma once

#include "report/cells.h"
#include "report/figure_spec.h"

/* "Test mean squared error" for test_mse. */
char *label_of_quantity(const char *name);

char *label_of_x_axis(const FigureSpec *spec);
char *label_of_y_axis(const FigureSpec *spec);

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
