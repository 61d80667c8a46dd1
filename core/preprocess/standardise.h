/* Stored rows as SGD's samples: standardised, with a last, constant feature for the intercept. In
 * sparse rows only the columns that are mostly non-zero are centred, so the rows stay sparse. */
#pragma once

#include "fit/shuffled_source.h"
#include "model/model.h"

typedef struct {
    const Model *model; /* has the fill, shift and scale */
    Dealt *dealt;
    double label_shift, label_scale; /* a target y becomes (y − shift) / scale */
    double constant;                 /* the last feature */
    double squared_length, entries;  /* of a sample, on average */
    GArray *centred;                 /* uint32_t: the sparse columns that have a shift */

    size_t loaded; /* the bucket that these hold */
    GArray *values, *columns, *row_starts, *labels;
} Standardiser;

/* Goes over the rows once, and sets the model's fill, shift and scale. */
bool standardiser_init(Standardiser *standardiser, Model *model, Dealt *dealt, GError **error);
void standardiser_clear(Standardiser *standardiser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Standardiser, standardiser_clear)

/* The samples last until another bucket is loaded. A class's label is its number. */
bool standardiser_load(Standardiser *standardiser, size_t bucket, psdlab_samples *samples,
                       GError **error);
