/* Puts a part into the user's cache folder. */
#pragma once

#include "data/catalogue/originals.h"

/* The part's file in the cache folder, which this makes. NULL if it could not be written. */
char *install_path(const CatalogueEntry *part, GError **error);

/* Converts the publisher's files, and reads the result as a run would. Only if that matches the
 * catalogue does `path` change, and then atomically, so two installs at once need no lock. */
bool install_part(const CatalogueEntry *part, const GPtrArray *originals, const char *path,
                  GError **error);
