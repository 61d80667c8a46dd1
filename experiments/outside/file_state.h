/* Files as an outside method sees them: whose they are, and what they hold. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* It differs after any change to the file. All zero if there is no file. */
typedef struct {
    int64_t mode, inode, size, modified, changed;
} FileStamp;

FileStamp file_stamp(const char *path);
bool file_stamps_equal(FileStamp first, FileStamp second);

/* SHA-256, kept until the program ends; NULL if it is not a regular file that can be read. */
const char *file_digest(const char *path);

/* Whether it seems to be a database, or a part of a report or of a submission. */
bool file_is_psdlabs(const char *path);

/* SHA-256 of the names in a folder, without hidden ones, Python's cache and psdlab's outputs. */
const char *folder_digest(const char *path);

/* NULL for a binary or a very large file. */
char *file_text(const char *path);

/* The paths below are absolute, without "." or "..". */
bool path_is_within(const char *path, const char *folder);
char *path_relative(const char *path, const char *folder);

/* False for what belongs to the system, an installed library or a cache. */
bool file_is_users(const char *path, const char *config_folder);
