/* Prints many rows of numbers, with all cores turning them into text. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* Appends a row's line. Several threads call it at once. */
typedef void AppendRow(const void *context, size_t row, GString *text);

/* Prints rows 0 to `rows` - 1, of about `width` numbers each. False, with errno, if a write fails.
 */
bool print_rows(FILE *file, size_t rows, size_t width, AppendRow *append, const void *context);

/* Appends values[0], values[step], ..., each followed by the `separator`. */
void append_numbers(GString *text, const double *values, size_t count, size_t step, char separator);
