/* The distinct values of a column of classes or categories. */
#pragma once

#include "data/cells.h"
#include "data/dataset.h"

/* Replaces each cell of the column by the number of its level, from 0 in order of appearance, and
 * adds the levels' names to `names`. Equal numbers are one level, and so are spellings of one word,
 * which `dataset` gets a note of. Missing cells stay NaN. */
void levels_assign(Cells *cells, size_t column, GPtrArray *names, Dataset *dataset);
