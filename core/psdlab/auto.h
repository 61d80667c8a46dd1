/* The default metric learner.
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PSDLAB_AUTO_H
#define PSDLAB_AUTO_H

#include "base.h"
#include "psd.h"

PSDLAB_BEGIN_DECLS

/** The options of psdlab_auto(). */
typedef struct {
    size_t rank;          /**< The rank, which is at most dim. 0 leaves it to the learner. */
    psdlab_random random; /**< The stream behind all its random choices. */
    /** The group of each row, such as its patient, or NULL. Any numbers will do. Cross-validation
     *  never splits a group, and its rows are not each other's neighbours. */
    const uint32_t *groups;
} psdlab_auto_options;

/** The result of psdlab_auto(). */
typedef struct {
    size_t rank;    /**< The rank that was given or chosen. */
    double *factor; /**< G, rank × dim. The caller owns it, and releases it with free(). */
    size_t steps;   /**< The number of SGD steps in the final fits, on all the rows. */
    /** The cross-validated accuracy of 5-NN, or recall@1 where classes or pairs were held out. It
     *  is NaN if nothing was held out. */
    double accuracy;
    char choices[160]; /**< The candidates that it chose and their weights, in words. */
} psdlab_auto_metric;

/**
 * Learns a metric for nearest neighbours. It whitens the rows, and then minimises a neighbourhood
 * components analysis (NCA) loss by averaged SGD. Cross-validation chooses among a few settings of
 * feature weighting and regularisation, and the metrics of the best are averaged.
 * Where classes are many and small, the plain distance and within-class whitening compete with that
 * metric on held-out classes.
 *
 * @param rows        Dense or sparse rows, which must be finite and need no scaling. Sparse rows
 *                    stay sparse. Their labels are not read.
 * @param classes     The class of each row. Any numbers will do.
 * @param options     The rank, the random stream and the groups.
 * @param[out] metric Receives the result. Its factor applies to the rows as they are, z = Gᵀx, and
 *                    is NULL after a failure.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_auto(const psdlab_samples *rows, const uint32_t *classes,
                          const psdlab_auto_options *options, psdlab_auto_metric *metric);

/**
 * Does what psdlab_auto() does, from pairs of rows. The connected components of the similar pairs
 * serve as classes, unless the dissimilar pairs contradict them. Either kind may be absent.
 *
 * @param rows        As in psdlab_auto().
 * @param pairs       The pairs of rows.
 * @param relations   For each pair, PSDLAB_AT_MOST if it is similar, and else PSDLAB_AT_LEAST.
 * @param pair_count  The number of pairs, at least 1.
 * @param options     The rank, the random stream and the groups.
 * @param[out] metric As in psdlab_auto().
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_auto_pairs(const psdlab_samples *rows, const psdlab_pair *pairs,
                                const int8_t *relations, size_t pair_count,
                                const psdlab_auto_options *options, psdlab_auto_metric *metric);

PSDLAB_END_DECLS

#endif
