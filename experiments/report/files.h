/* Writing the files of figures and reports. */
#pragma once

#include "common/error.h"

/* With its parents. One that exists is no error. */
bool folder_create(const char *folder, GError **error);

/* Replaces the file atomically. */
bool file_write(const char *path, const void *content, size_t size, GError **error);
