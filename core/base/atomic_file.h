/* A file that appears whole or not at all. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* Fails, before any work is done, if the file could not be written. */
bool output_check(const char *path, GError **error);

/* Fails if the file has content whose start, unpacked if it is gzip'd, does not match the regular
 * expression `opening`. `kind` says what such a file is, as in "a psdlab model". */
bool output_check_kind(const char *path, const char *opening, const char *kind, GError **error);

/* A pipe, a terminal, /dev/null or /dev/stdout is written directly. */
bool output_write(const char *path, void (*write)(const void *content, FILE *file),
                  const void *content, GError **error);
