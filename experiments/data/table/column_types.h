/* Decides from its cells what a column holds: numbers, categories, or nothing to learn from. */
#pragma once

#include "data/table/cells.h"

/* True if the column numbers or names the rows. */
bool column_identifies_rows(const Cells *cells, size_t column);

/* False for dates, and for a column that is to be refused. */
bool column_may_group_rows(const Cells *cells, size_t column);

/* Sets the roles of the columns that are not the label, the group or ignored, and notes them. */
bool columns_decide(const Cells *cells, Dataset *dataset, GError **error);

/* True if most numbers in the last row are the sums of those above them, as in a spreadsheet. */
bool last_row_holds_totals(const Cells *cells);
