/* An output never takes the place of an input. */
#pragma once

#include "base/atomic_file.h"

/* Fails if both paths lead to one regular file. An `input` of "-" is standard input. */
bool output_spares(const char *output, const char *input, GError **error);
