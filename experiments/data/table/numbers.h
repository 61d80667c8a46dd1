/* A file's decimal mark, and the words that are numbers under it, such as 2,317.81. */
#pragma once

#include "data/table/cells.h"

typedef struct {
    char decimal;
    bool is_shown;      /* by the file; until then it is the usual one for the separator */
    bool is_stated;     /* 1,234 has one reading: an option, the model or a number has settled it */
    bool has_thousands; /* some number had marks between its thousands */
} NumberStyle;

/* From the options, or else from the first rows of the columns that may hold numbers. */
NumberStyle number_style(const Input *input);

/* Gives the words of a column of numbers their values, or refuses the first that has none. */
bool numbers_resolve(Cells *cells, size_t column, NumberStyle *style, GError **error);

/* Empties the cells of the numbers, such as -999, that the user calls missing. */
void numbers_mark_missing(Cells *cells);
