/* A file that appears whole or not at all, and never in place of an input. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* Fails if both paths lead to one regular file. An `input` of "-" is standard input. */
bool output_spares(const char *output, const char *input, GError **error);

/* Fails, before any work is done, if the file could not be written. */
bool output_check(const char *path, GError **error);

bool output_write(const char *path, void (*write)(const void *content, FILE *file),
                  const void *content, GError **error);
