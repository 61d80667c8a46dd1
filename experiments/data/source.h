/* What a config's `source` names: a set in the catalogue, or a file. */
#pragma once

#include "data/options.h"
#include "io/unpack.h"

typedef struct CatalogueEntry CatalogueEntry;

typedef struct DataSource {
    char *name;       /* the catalogue's name, or the file's without folder and extensions */
    char *missing;    /* for a catalogue set that is not installed: one line on how to get it */
    char *digest;     /* of the files' bytes, and of what the catalogue says on reading them */
    GPtrArray *paths; /* char *: one file, or the training and the test part */
    const CatalogueEntry *entry; /* NULL for a user's file */
    FILE *copy;                  /* of what a pipe gave, which could otherwise be read only once */
    struct DataSource *labels;   /* the file that has the labels, if it is another */
} DataSource;

/* Finds the files without parsing them. A relative path starts from `folder`, and
 * "-" is standard input. `labels` is the path of a file of them, or NULL. Unless it is `hashed`,
 * there is no digest. */
DataSource *data_source_find(const char *text, const char *folder, const char *labels, bool hashed,
                             GError **error);
void data_source_free(DataSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataSource, data_source_free)

/* A file or "-", never a catalogue name, with no digest. */
DataSource *data_source_of_file(const char *path, GError **error);

/* One of the source's files; one with no path if the source is NULL. */
DataFile data_source_file(const DataSource *source, guint part);

/* Reads the set, and checks one from the catalogue against its entry. */
Dataset *data_source_read(const DataSource *source, const ReadOptions *options, GError **error);
