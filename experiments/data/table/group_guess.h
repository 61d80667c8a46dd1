/* Finds the column that groups the rows where the user has named none. */
#pragma once

#include "data/table/cells.h"

/* Sets the group of the cells and the input, with a note. Fails if several columns could be it. */
bool group_guess(Cells *cells, Input *input, LabelType type, GError **error);
