/* x ← (x − shift) · scale in each column, after x is brought within its limits, and with `fill` for
 * a missing x. */
#pragma once

#include "preprocess/moments.h"

/* standard: mean 0 and standard deviation 1. robust: the same, after winsorising. rms: root mean
 * square 1, without centring. */
#define SCALING_WORDS "robust|standard|rms|none"

/* One that is all zeros leaves rows as they are. */
typedef struct {
    size_t dim;
    double *fill, *shift, *scale;
    Limits limits;
} Scaler;

/* Leaves its arrays at 0. */
bool scaler_init(Scaler *scaler, size_t dim, GError **error);
bool scaler_copy(Scaler *copy, const Scaler *scaler, GError **error);
void scaler_clear(Scaler *scaler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scaler, scaler_clear)

/* `word` is one of SCALING_WORDS, or "centre" to subtract the mean alone. The fill is the mean. A
 * column with nothing to scale by gets the scale 0, whatever later rows hold. Limits that the
 * scaler has already are kept. */
bool scaler_learn(Scaler *scaler, const Rows *rows, const char *word, GError **error);

static inline double scaler_value(const Scaler *scaler, size_t j, double x) {
    x = limited(&scaler->limits, j, x);
    return ((isnan(x) ? scaler->fill[j] : x) - scaler->shift[j]) * scaler->scale[j];
}

/* Writes `count` rows from `first` on, scaled and dense. */
void scaler_apply(const Scaler *scaler, const Rows *rows, size_t first, size_t count,
                  double *features);

/* All the rows so, as a matrix; or NULL. */
Rows *scaler_rows(const Scaler *scaler, const Rows *rows, GError **error);

/* Learns a scaler, applies it, and keeps only the result. */
Rows *scaled_rows(const Rows *rows, const char *word, GError **error);
