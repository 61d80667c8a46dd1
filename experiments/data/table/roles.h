/* The roles that the options and the file's declarations give the columns, before any row is read.
 */
#pragma once

#include "data/formats/format.h"

/* Applies `ignore`, `include`, `numeric` and `categorical`. A message lacks the file's name. */
bool roles_from_options(Input *input, GError **error);

/* Once the columns have their roles: a sparse file with categories is read as a dense one. */
void roles_settle_storage(Input *input);

/* For a file that is learnt from: all of the above, and the choice of the label and the group. */
bool roles_assign(Input *input, GError **error);
