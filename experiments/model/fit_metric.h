/* Learns a metric from all of a data set's rows, by any method of kind `metric`. */
#pragma once

#include "data/dataset.h"
#include "psdlab.h"

typedef struct {
    const char *name; /* of the data, for messages */
    const char *method;
    size_t rank; /* 0 leaves it to the method */
    uint64_t seed;
    char *const *settings; /* "KEY=VALUE", for the method or the constraints; may be NULL */

    /* Pairs of rows, each PSDLAB_AT_MOST if similar or PSDLAB_AT_LEAST if not. Without any, the set
     * must have classes. */
    const psdlab_pair *pairs;
    const int8_t *relations;
    size_t pair_count;
} MetricRequest;

/* z = Gᵀ((x − shift) · scale), with `fill` for a missing x. Each of the three has `dim` numbers. */
typedef struct {
    char *method; /* in its own spelling */
    size_t rank;
    double *fill, *shift, *scale;
    double *factor; /* `rank` vectors of `dim` coordinates; NULL for the identity */
    char *remarks;  /* how the fit ended, and what it chose */
} LearnedMetric;

void learned_metric_clear(LearnedMetric *metric);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LearnedMetric, learned_metric_clear)

/* The data's missing values may be filled in place. */
bool fit_metric(LearnedMetric *metric, Dataset *dataset, const MetricRequest *request,
                GError **error);
