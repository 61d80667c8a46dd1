/* An output never takes the place of an input, or of another kind of file. */
#pragma once

#include "base/atomic_file.h"

/* Fails if both paths lead to one regular file. An `input` of "-" is standard input. */
bool output_spares(const char *output, const char *input, GError **error);

/* Fails if the file has content whose start, unpacked if it is gzip'd, does not match the regular
 * expression `opening`. `kind` says what such a file is, as in "a psdlab model". */
bool output_check_kind(const char *path, const char *opening, const char *kind, GError **error);
