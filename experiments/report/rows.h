/* Prints the rows of a user's query. */
#pragma once

#include "store/database.h"

#include <stdio.h>

typedef enum { ROWS_TABLE, ROWS_CSV, ROWS_JSON, ROWS_LATEX, ROWS_MARKDOWN } RowFormat;

bool row_format_parse(const char *name, RowFormat *format, GError **error);

/* `sql` must be one statement that only reads. CSV and JSON keep every digit. */
char *rows_text(Database *database, const char *sql, RowFormat format, GError **error);
bool rows_print(Database *database, const char *sql, RowFormat format, FILE *stream,
                GError **error);
