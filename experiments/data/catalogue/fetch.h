/* Gets the catalogue's sets that are not shipped. All three report on standard error. */
#pragma once

#include "data/catalogue/catalogue.h"

/* Downloads what is not installed of the sets (of CatalogueEntry). One that fails stops no other.
 */
bool fetch_sets(const Catalogue *catalogue, const GPtrArray *sets, GError **error);

/* The same for a run, which goes on without whatever cannot be had. With no network it returns
 * within 5 seconds. Names (of char *) may repeat, and are passed over in silence unless they are
 * of absent sets that have an address. It leaves no thread or process behind. Returns whether any
 * was wanted. */
bool fetch_missing_sets(const GPtrArray *names);

/* Installs a set from the publisher's files, which the user has at `path`. */
bool fetch_set_from(const Catalogue *catalogue, const CatalogueEntry *set, const char *path,
                    GError **error);
