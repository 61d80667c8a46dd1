/* A file that appears whole or not at all. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* A pipe, a terminal, /dev/null or /dev/stdout, which is written directly. */
bool output_is_stream(const char *path);

/* Fails, before any work is done, if the file could not be written. */
bool output_check(const char *path, GError **error);

bool output_write(const char *path, void (*write)(const void *content, FILE *file),
                  const void *content, GError **error);
