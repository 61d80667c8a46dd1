/* LIBSVM text: a line for each row, "LABEL INDEX:VALUE ...". It stays sparse. */
#pragma once

#include "data/lines.h"
#include "data/source.h"

bool libsvm_recognise(Lines *lines);
bool libsvm_read(Lines *lines, const ReadOptions *options, Dataset *dataset, GError **error);
