/* A set's files as their publisher ships them, picked out of an archive or a folder. */
#pragma once

#include "data/catalogue/original.h"

/* An empty list of Original. */
GPtrArray *originals_new(void);
void originals_add(GPtrArray *originals, const char *name, GBytes *bytes);

/* Both give the part's files in the order that its layout reads them. The archive is zip or tar.
 * The path is of an archive, a folder, or any file of the set that has the part. */
GPtrArray *originals_in_archive(const CatalogueEntry *part, const char *name, GBytes *bytes,
                                GError **error);
GPtrArray *originals_at(const CatalogueEntry *set, const CatalogueEntry *part, const char *path,
                        GError **error);
