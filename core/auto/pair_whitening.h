/* Metrics in closed form, from the scatter S of similar pairs and the scatter T of others. Their
 * axes solve (T − S) v = β ((1 − a) S + a m I) v. With a = 1 they are a rotation. */
#pragma once

#include "auto/holdout.h"

typedef struct {
    psd_floats basis;           /* of the space of the scatters; `at` is NULL for all the columns */
    float *weights;             /* of the table's columns */
    psd_floats within, between; /* the lower triangles of S and T − S */
} psd_pair_scatters;

/* The number of axes. It is the table's dim unless that is very large. */
size_t psd_pair_width(const psd_table *table);

/* With `is_raw` the columns have the caller's units, and else the table's. If `span` has rows,
 * fewer than the columns, the axes serve those rows alone and take less time. */
psdlab_status psd_find_pair_scatters(psd_pair_scatters *scatters, psd_arena *arena,
                                     const psd_training *training, bool is_raw, psd_subset span,
                                     psdlab_random random);

typedef struct {
    psd_floats map; /* from the table's columns */
    float *ratios;  /* β, falling */
    float noise;    /* how far below 0 the least β is, which only chance can bring about */
} psd_pair_axes;

/* Finds the top `most` axes, or all if there are fewer. */
psdlab_status psd_find_pair_axes(psd_pair_axes *axes, psd_arena *arena,
                                 const psd_pair_scatters *scatters, double shrinkage, size_t most);

/* An axis keeps its length, or its square is multiplied by β/(1 + β), as in the likelihood ratio of
 * Gaussian pairs. The soft form first lifts the β that are within the noise of 0. */
typedef enum { PSD_EVEN, PSD_SOFT, PSD_HARD, PSD_EMPHASES } psd_emphasis;

/* Scales the rows of `from`, one for each axis, into `to`, which may be the same. Returns how many
 * of them are not 0. */
size_t psd_emphasise(psd_floats to, psd_floats from, const psd_pair_axes *axes,
                     psd_emphasis emphasis);
