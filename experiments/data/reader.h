/* Reads a data file in whichever format its content shows. */
#pragma once

#include "data/source.h"

/* `path` must be a regular file, as its start is read more than once. Messages call it `name`. */
Dataset *read_data_file(const char *path, const char *name, const ReadOptions *options,
                        GError **error);
