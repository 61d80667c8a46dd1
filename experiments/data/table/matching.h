/* Finds a model's columns in another file: by name if both have names, and else by position. */
#pragma once

#include "data/formats/format.h"

/* Gives the input's columns their roles. Returns the input's column for each of `known`'s, which is
 * NO_COLUMN only for one that gives no feature; or NULL. */
size_t *match_columns(Input *input, const Schema *known, GError **error);
