/* Delimited text: fields with commas, semicolons, tabs, bars or spaces between them. */
#pragma once

#include "data/lines.h"
#include "data/source.h"

bool table_read(Lines *lines, const ReadOptions *options, Dataset *dataset, GError **error);
