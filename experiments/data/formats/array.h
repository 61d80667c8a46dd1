/* The rows of a binary array, whose header npy.c or idx.c has read. Its first axis counts the rows,
 * and the others are flattened, the last one fastest. */
#pragma once

#include "data/formats/format.h"

enum { MOST_AXES = 32 };

typedef struct {
    char kind;        /* as in NumPy: b, i, u, f, or S and U for text */
    size_t item_size; /* in bytes */
    bool big_endian, first_axis_fastest;
    size_t axes, shape[MOST_AXES];
    guint64 offset; /* of the first item */
} ArrayLayout;

bool array_open(Input *input, const ArrayLayout *layout, GError **error);
bool array_next(Input *input, Row *row, Entries *entries);
void array_close(void *state);
