/* The bytes of a file, whether it is plain, compressed, or a member of a zip archive. */
#pragma once

#include "common/error.h"

#include <stdio.h>

typedef struct {
    const char *path;   /* "-" for standard input; NULL if there is no such file */
    FILE *copy;         /* of what a pipe gave */
    const char *member; /* of an archive that has several, with or without its extension */
} DataFile;

/* What messages call the file. */
static inline const char *data_file_name(DataFile file) {
    return g_str_equal(file.path, "-") ? "standard input" : file.path;
}

/* The names of the files in a zip archive. Any other file has none. */
GPtrArray *archive_members(DataFile file);

typedef struct Unpacker Unpacker;

Unpacker *unpacker_open(DataFile file, GError **error);
void unpacker_free(Unpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacker, unpacker_free)

/* Returns how many bytes there were from `offset` on. If a fault made them too few, `problem` says
 * what it was. Going back is slow, except to the first megabyte. */
size_t unpacker_read(Unpacker *unpacker, guint64 offset, void *bytes, size_t size,
                     const char **problem);

/* The size on the disk. */
guint64 unpacker_file_bytes(const Unpacker *unpacker, bool *is_compressed);
