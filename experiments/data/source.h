/* What a config's `source` names: a set in the catalogue, or a file. */
#pragma once

#include "data/dataset.h"
#include "data/lines.h"

#include <stdio.h>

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

typedef enum { HEADER_DETECT, HEADER_YES, HEADER_NO } HeaderChoice;

/* "yes" and "no" decide; anything else, or NULL, leaves it to the reader. */
HeaderChoice header_choice(const char *word);

typedef struct {
    LabelType label_type;
    const char *label;  /* a column's name or its number from 1, or "none"; NULL for the last */
    const char *ignore; /* columns to leave out, with commas between them; or NULL */
    HeaderChoice header;
    bool label_optional;  /* a default label that would be refused becomes a feature, with a note */
    bool keep_unlabelled; /* rows without a label are not left out */
    bool columns_only;    /* learns the schema from the first rows, and gives no features */

    /* For data_stream_open(): the schema to read by, and whether new categories and indices join
     * it. */
    Schema *known;
    bool extend;

    size_t piece_bytes; /* how much text a thread takes at a time; 0 for what is quickest */
} ReadOptions;

/* Finds the files without parsing them. A relative path starts from `folder`, and
 * "-" is standard input. `labels` is the path of a file of them, or NULL. Unless it is `hashed`,
 * there is no digest. */
DataSource *data_source_find(const char *text, const char *folder, const char *labels, bool hashed,
                             GError **error);
void data_source_free(DataSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataSource, data_source_free)

/* A file or "-", never a catalogue name, with no digest. */
DataSource *data_source_of_file(const char *path, GError **error);

/* Opens one of the source's files, which can then be read more than once. */
Lines *data_source_lines(const DataSource *source, guint part, GError **error);

/* Reads the set, and checks one from the catalogue against its entry. */
Dataset *data_source_read(const DataSource *source, const ReadOptions *options, GError **error);
