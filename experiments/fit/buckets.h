/* Labelled rows in a temporary file, shuffled into buckets that each fit in memory. */
#pragma once

#include "data/dataset.h"
#include "psdlab.h"

typedef struct Buckets Buckets;

/* The file is in TMPDIR and has no name, so it goes when the process does. */
Buckets *buckets_new(GError **error);
void buckets_free(Buckets *buckets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Buckets, buckets_free)

/* Rows whose label is NaN are left out. */
bool buckets_add(Buckets *buckets, const Dataset *chunk, const double *labels,
                 psdlab_random *random, GError **error);

/* For when all rows are in. Each bucket is a chunk. */
RowStream buckets_stream(const Buckets *buckets, bool is_sparse);
