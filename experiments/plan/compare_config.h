/* The config behind `psdlab compare`. */
#pragma once

#include "data/options.h"

/* Any but `data` may be NULL or 0. */
typedef struct {
    const char *data, *labels, *header;
    ReadOptions reading;
    const char *methods; /* with commas between them */
    size_t rank, repeats;
    GHashTable *stored; /* the text of the config of each experiment in the database, by name */
} ComparisonRequest;

/* Writes it into the folder, and returns its path; NULL on failure. Data from a pipe is copied
 * there too, so that the config can be run again. The experiment is compare-NAME, with a number
 * added if the folder or the database has that name for other data. */
char *comparison_write(const ComparisonRequest *request, const char *folder, GError **error);
