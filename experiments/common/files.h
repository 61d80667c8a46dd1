/* Paths and files, with failures as the program's errors. */
#pragma once

#include "base/error.h"

/* Without symbolic links, so that ".." can be resolved in the text. */
char *folder_absolute(const char *folder);
/* The same for the file's folder. */
char *path_absolute(const char *path);

bool folder_make(const char *folder, GError **error);

/* These make the folder too. Writing replaces a file atomically. */
bool file_copy(const char *from, const char *to, GError **error);
bool file_write_bytes(const char *path, const void *content, size_t size, GError **error);
bool file_write(const char *path, const char *text, GError **error);

/* Sorts paths (of char *) by name, with fig9 before fig10. */
void paths_sort(GPtrArray *paths);

/* The paths (of char *) of what is in a folder, by name; none if it cannot be read. */
GPtrArray *folder_entries(const char *folder);

/* Of one file, through any links. */
bool paths_are_same(const char *first, const char *second);
