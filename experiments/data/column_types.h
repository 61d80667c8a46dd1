/* Decides from its cells what a column holds: numbers, categories, or nothing to learn from. */
#pragma once

#include "data/cells.h"
#include "data/dataset.h"

/* True if the column numbers or names the rows. */
bool column_identifies_rows(const Cells *cells, size_t column);

/* A word that does not belong among the column's numbers, or NULL. */
const Word *column_stray_word(const Cells *cells, size_t column);

/* Sets the role of a column that is not the label, notes it, and gives categories their levels. */
bool column_decide(Cells *cells, size_t column, Dataset *dataset, GError **error);

/* True if most numbers in the last row are the sums of those above them, as in a spreadsheet. */
bool last_row_holds_totals(const Cells *cells);
