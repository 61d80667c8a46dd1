/* What a config's `source` names: a set in the catalogue, or a file. */
#pragma once

#include "data/dataset.h"

#include <stdio.h>

typedef struct CatalogueEntry CatalogueEntry;

typedef struct {
    char *name;       /* the catalogue's name, or the file's without folder and extensions */
    char *missing;    /* for a catalogue set that is not installed: one line on how to get it */
    char *digest;     /* of the files' bytes, and of what the catalogue says on reading them */
    GPtrArray *paths; /* char *: one file, or the training and the test part */
    const CatalogueEntry *entry; /* NULL for a user's file */
    FILE *copy;                  /* of what a pipe gave, which could otherwise be read only once */
} DataSource;

typedef enum { HEADER_DETECT, HEADER_YES, HEADER_NO } HeaderChoice;

typedef struct {
    LabelType label_type;
    const char *label;  /* a column's name or its number from 1; NULL for the last */
    const char *ignore; /* columns to leave out, with commas between them; or NULL */
    HeaderChoice header;
} ReadOptions;

/* Finds and hashes the files without parsing them. A relative path starts from `folder`, and
 * "-" is standard input. */
DataSource *data_source_find(const char *text, const char *folder, GError **error);
void data_source_free(DataSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataSource, data_source_free)

/* Reads the set, and checks one from the catalogue against its entry. */
Dataset *data_source_read(const DataSource *source, const ReadOptions *options, GError **error);
