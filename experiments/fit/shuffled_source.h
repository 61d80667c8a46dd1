/* Shuffles a source of any size into buckets on disk, and learns its columns and classes on the
 * way. */
#pragma once

#include "data/source.h"
#include "fit/buckets.h"

typedef struct {
    Dataset *described; /* the schema, the class names and the notes */
    LabelType label_type;
    Buckets *buckets; /* a label there is a target, or the number of a class */
    size_t rows, unlabelled;
    bool sparse;
} ShuffledSource;

bool shuffle_source(ShuffledSource *shuffled, const DataSource *source, ReadOptions options,
                    uint64_t seed, GError **error);
void shuffled_source_clear(ShuffledSource *shuffled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShuffledSource, shuffled_source_clear)
