/* Averaged SGD over buckets: one weight vector for a target or two classes, and else one for each
 * class against the rest. */
#pragma once

#include "preprocess/standardise.h"

/* NaN and 0 leave the choice to linear_sgd(), which fills them in. */
typedef struct {
    double l2, step;
    size_t epochs;
    uint64_t seed;
} LinearSettings;

/* Writes the model's `rank` vectors, each of dim + 1 weights on the standardised samples. */
bool linear_sgd(Standardiser *data, LinearSettings *settings, double *weights, GError **error);

/* How many numbers that takes for each feature, beside the weights. */
size_t linear_sgd_numbers(const LinearSettings *settings, size_t vectors);
