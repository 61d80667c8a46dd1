/* Rows as SGD's samples: standardised, with a last, constant feature for the intercept. In sparse
 * rows only the columns that are mostly non-zero are centred, so the rows stay sparse. */
#pragma once

#include "preprocess/scaler.h"

typedef struct {
    const Rows *rows;
    RowStream stream;
    const Scaler *scaler;
    double label_shift, label_scale; /* a target y becomes (y − shift) / scale */
    double constant;                 /* the last feature */
    double squared_length, entries;  /* of a sample, on average */
    size_t dropped;                  /* values that were beyond their limits */
    GArray *centred;                 /* uint32_t: the sparse columns that have a shift */

    size_t loaded; /* the chunk that the arrays hold; no chunk is large enough to exhaust memory */
    GArray *values, *columns, *row_starts, *labels;
} Standardiser;

/* Learns the scaler, which must outlive the standardiser, as must the rows. */
bool standardiser_init(Standardiser *standardiser, Scaler *scaler, const Rows *rows,
                       GError **error);
void standardiser_clear(Standardiser *standardiser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Standardiser, standardiser_clear)

/* The samples last until another chunk is loaded. A class's label is its number. */
bool standardiser_load(Standardiser *standardiser, size_t chunk, psdlab_samples *samples,
                       GError **error);
