/* The mean and the spread of each column. */
#pragma once

#include "preprocess/rows.h"

/* Missing values are left out. A column that has no others gives zeros. */
typedef struct {
    double mean, deviation;
    double density; /* the share of values that are not zero */
} Moments;

/* One for each column and a last one for the label, for g_free(); or NULL. */
Moments *column_moments(const Rows *rows, GError **error);
