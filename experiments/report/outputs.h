/* Keeps figures and reports off the files that they were made from. */
#pragma once

#include "store/database.h"

/* Fails if `path` is the database, or a data file or script that one of its runs has read. */
bool output_spares_inputs(Database *database, const char *path, GError **error);
