/* The first records of a table, split by the delimiter that suits them best. */
#pragma once

#include "data/records.h"
#include "data/schema.h"

typedef struct {
    char delimiter;
    size_t width; /* the commonest, without the empty columns that a trailing delimiter leaves */
    size_t count;
    Record *records;
    GStringChunk *text;
} Sample;

/* Fails if no delimiter gives two columns, unless the `known` schema, which may be NULL, has one.
 */
Sample *sample_take(Lines *lines, const Schema *known, GError **error);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)
