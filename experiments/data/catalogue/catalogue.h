/* The data sets that have a name: configs/datasets/catalogue.ini. */
#pragma once

#include "data/dataset.h"

typedef struct {
    char *name;
    size_t rows;
} ClassCount;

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

/* Checks what was read from `path` against the part's shape and class counts. */
bool catalogue_check(const CatalogueEntry *part, const Dataset *dataset, const char *path,
                     GError **error);
