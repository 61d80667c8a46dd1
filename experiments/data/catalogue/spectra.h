/* The layout `spectra`: each row is a .csv file of m/z and intensity, and its folder gives its
 * class. */
#pragma once

#include "data/catalogue/catalogue.h"

#include <zlib.h>

/* NULL if the path is not that of a spectrum in one of the part's `class_folders`. */
const char *spectrum_class(const CatalogueEntry *part, const char *path);

/* Checks that the files (of Original) found in `place` are all the rows, from every folder. */
bool spectra_check_files(const CatalogueEntry *part, const GPtrArray *files, const char *place,
                         GError **error);

/* Writes a row of CSV for each file: its intensities, then its class. */
bool spectra_convert(const CatalogueEntry *part, const GPtrArray *files, gzFile out,
                     GError **error);
