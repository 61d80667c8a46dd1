/* The first records of a table that hold something, split by the separator that suits them best. */
#pragma once

#include "data/formats/records.h"
#include "data/options.h"

enum { MOST_RECORDS = 200 };

typedef struct {
    char separator;
    const char *format; /* in words */
    size_t width; /* the commonest, without the empty columns that a trailing separator leaves */
    size_t count;
    Record records[MOST_RECORDS];
} Sample;

/* Fails if no separator gives two columns, unless the known schema has one. */
Sample *sample_take(Lines *lines, const ReadOptions *options, GError **error);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)
