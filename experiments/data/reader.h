/* Reads a data file in whichever format its content shows. */
#pragma once

#include "data/source.h"

Dataset *read_data_file(const char *path, const ReadOptions *options, GError **error);
