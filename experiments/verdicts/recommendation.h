/* Which method of a comparison to use. */
#pragma once

#include "store/cells.h"

/* Writes sentences on the method with the least cross-validated error, and on whether its lead
 * holds on new data. `majority_error` is that of always predicting the commonest class. Returns
 * that method's name, to free, or NULL if none has results in every repeat. */
char *recommend_method(Database *database, const char *experiment, double majority_error,
                       GString *sentences);
