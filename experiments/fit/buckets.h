/* Labelled rows in a temporary file, dealt at random into buckets that each fit in memory. */
#pragma once

#include "data/dataset.h"
#include "psdlab.h"

typedef struct Buckets Buckets;

typedef struct {
    double label;
    size_t count;
    const double *values;
    const uint32_t *columns; /* NULL if the row is dense */
} StoredRow;

typedef void (*VisitRow)(void *context, const StoredRow *row);

/* The file is in TMPDIR and has no name, so it goes when the process does. */
Buckets *buckets_new(GError **error);
void buckets_free(Buckets *buckets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Buckets, buckets_free)

/* Rows whose label is NaN are left out. */
bool buckets_add(Buckets *buckets, const Dataset *chunk, const double *labels,
                 psdlab_random *random, GError **error);

/* These two are for when all rows are in. */
size_t buckets_count(const Buckets *buckets);
bool buckets_visit(Buckets *buckets, size_t bucket, VisitRow visit, void *context, GError **error);
