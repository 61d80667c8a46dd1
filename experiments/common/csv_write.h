/* Fields of CSV files that people open in spreadsheets. */
#pragma once

#include <glib.h>

/* Appends one field, quoted if it has to be. */
void csv_append_field(GString *out, const char *field);

/* The same, but text that a spreadsheet would take for a formula
 * gets an apostrophe in front, so numbers must not be written with this. */
void csv_append_text(GString *out, const char *text);
