/* libarchive, set up to read bytes in memory that may be compressed as .gz, .Z or .bz2. */
#pragma once

#include "base/error.h"

#include <archive.h>

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

/* NULL unless the bytes are a zip or tar archive. They must outlive the result. */
Archive *unpack_archive(GBytes *bytes);

/* One file's content, ready for archive_read_data(). */
Archive *unpack_file(GBytes *bytes, const char *name, GError **error);

/* Sets an error with libarchive's cause, and is false. */
bool unpack_fail(Archive *archive, const char *name, GError **error);
