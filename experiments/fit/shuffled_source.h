/* Reads a source of any size into buckets, and learns its columns and classes on the way. */
#pragma once

#include "data/source.h"
#include "fit/buckets.h"

typedef struct {
    Dataset *described; /* the schema, the class names and the notes */
    LabelType label_type;
    Buckets *buckets; /* a label there is a target, or the number of a class */
    size_t rows, unlabelled;
    bool sparse;
} Dealt;

bool deal_source(Dealt *dealt, const DataSource *source, ReadOptions options, uint64_t seed,
                 GError **error);
void dealt_clear(Dealt *dealt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dealt, dealt_clear)
