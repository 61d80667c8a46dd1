/* Tells a table's title rows and header from its data. */
#pragma once

#include "data/formats/format.h"

/* Gives the input a column for each of its sample's, named if there is a header, and its
 * `first_line`. Notes the rows that are passed over. */
bool header_read(Input *input, GError **error);
