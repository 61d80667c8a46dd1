/* The mean and the spread of each column. */
#pragma once

#include "preprocess/limits.h"

/* Missing values are left out. A column that has no others gives zeros, and one that is constant up
 * to rounding has no deviation. */
typedef struct {
    double mean, deviation;
    double density; /* the share of values that are not zero */
    size_t dropped; /* values beyond the limits, which count as missing */
} Moments;

/* One for each column and a last one for the label, for g_free(); or NULL. */
Moments *column_moments(const Rows *rows, const Limits *limits, GError **error);
