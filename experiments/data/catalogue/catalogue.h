/* The data sets that have a name: configs/datasets/catalogue.ini. */
#pragma once

#include "data/dataset.h"

typedef struct {
    char *name;
    size_t rows;
} ClassCount;

/* How a publisher's files hold the rows. */
typedef enum {
    LAYOUT_NONE,
    LAYOUT_LABEL_FIRST,
    LAYOUT_LABEL_LAST,
    LAYOUT_LABELS_APART, /* each file of features is followed by a file of their labels */
    LAYOUT_LIBSVM,
    LAYOUT_SPECTRA
} Layout;

/* The rows in a folder whose name has these words are of this class. */
typedef struct {
    const char *words, *class_name;
} ClassFolder;

typedef struct CatalogueEntry {
    const char *name, *about, *credit, *source;
    size_t rows, dim;
    size_t classes; /* 0 if unknown */
    /* The entries whose files make the set: itself alone, or its training and its test part. */
    GPtrArray *parts;

    /* Only for an entry that is one file. */
    const char *file;
    bool shipped, downloadable;
    GArray *class_counts; /* ClassCount; empty if unknown */
    const char *whole;    /* the name of the split set that it is a part of, or else its own */

    /* How that file is made from the publisher's. */
    Layout layout;
    GStrv originals;       /* their addresses if it is downloadable, or else their names */
    const char *archive;   /* a second address, of an archive that has them all; or NULL */
    const char *publisher; /* where a user can get them by hand; or NULL */
    bool first_rows;       /* they have more rows than the set, which takes the first */
    GArray *class_folders; /* ClassFolder, for LAYOUT_SPECTRA */
} CatalogueEntry;

typedef struct {
    char *folder;       /* where the shipped sets are */
    GPtrArray *entries; /* CatalogueEntry, in the file's order */
} Catalogue;

/* Read once, and kept until the program ends. */
const Catalogue *catalogue_get(GError **error);

/* NULL if there is none. Names match in any letter case. */
const CatalogueEntry *catalogue_find(const Catalogue *catalogue, const char *name);

/* The path of a part's file, plain or gzip'd; NULL if it is not installed. */
char *catalogue_locate(const Catalogue *catalogue, const CatalogueEntry *part);

/* One line that says how to install a part. */
char *catalogue_how_to_get(const CatalogueEntry *part);

/* Such as "9 classes, not 10"; NULL if the data has the part's shape and class counts. */
char *catalogue_difference(const CatalogueEntry *part, const Dataset *dataset);

/* The same as an error about what was read from `path`. */
bool catalogue_check(const CatalogueEntry *part, const Dataset *dataset, const char *path,
                     GError **error);
