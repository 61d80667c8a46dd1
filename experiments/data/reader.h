/* Reads a whole data file, and learns from its rows what the columns hold. */
#pragma once

#include "data/source.h"

Dataset *read_data_file(const DataSource *source, guint part, const ReadOptions *options,
                        GError **error);
