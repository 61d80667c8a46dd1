/* Reads a whole data file, and learns from its rows what the columns hold. */
#pragma once

#include "data/options.h"
#include "io/unpack.h"

/* `labels` may have no path. */
Dataset *read_data_file(DataFile data, DataFile labels, const ReadOptions *options, GError **error);
