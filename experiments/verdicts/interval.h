/* Confidence intervals over paired repeats, for a mean, a difference of means or a ratio of means.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { OF_VALUE, OF_DIFFERENCE, OF_RATIO } Measure;

/* What an interval is about. They differ only where rows of a data set were held out for scoring.
 */
typedef enum {
    ON_SAMPLE,  /* the mean over all splits of these rows */
    ON_NEW_DATA /* the same on other rows from their source */
} Scope;

/* The worst value there is, as after divergence, is the infinity that is bad for the metric. */
typedef struct {
    double ours, theirs;
} Sample;

typedef struct {
    GArray *values;       /* Sample: one for each repeat */
    size_t repeats;       /* the independent ones */
    bool is_positive;     /* the quantity cannot be negative */
    bool is_proportion;   /* it is a share of the test rows, such as an error */
    bool is_share;        /* it is the mean of a few outcomes of 0 or 1, or of -1 unless positive */
    bool theirs_is_share; /* the other side is one too */

    size_t folds;         /* of each repeat; 0 if no rows were held out, 1 for a fixed test part */
    GArray *fold_values;  /* Sample: one for each fold of each repeat */
    double test_to_train; /* the ratio of their rows in a fold */
    double tested_rows;   /* in one repeat */
} Samples;

Samples samples_new(void);
void samples_clear(Samples *samples);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Samples, samples_clear)

typedef struct {
    double estimate, low, high; /* NaN where there is none */
    double reference;           /* the mean of the other side */
} Interval;

/* Each limit is wrong with about the probability `tail`. Infinite samples are left out. */
Interval interval_of(const Samples *samples, Measure measure, Scope scope, double tail);
