/* Numbers the groups of rows that belong together, such as a patient's. */
#pragma once

#include "data/table/cells.h"

/* Leaves the group's column out of the features, gives its words values, and notes the groups. */
bool groups_resolve(const Cells *cells, const Input *input, GError **error);

/* Once all words have their values: each row's in the column of the groups; or NULL. */
double *groups_values(const Cells *cells, const Input *input);

/* Sets the groups of the rows that `dataset` has kept. A missing value is a group of its own. */
void groups_number(Dataset *dataset, const double *values);
