/* Scores a metric by how well held-out rows find their like. */
#pragma once

#include "auto/holdout.h"

/* Sums over the queries. A query's rank r is the number of unrelated rows that are nearer to it
 * than the nearest similar one. The count is smoothed by a logistic function, so that a narrow hit
 * costs something and metrics differ even where all of them hit. */
typedef struct {
    double loss; /* log(1 + 4r), since a fold has a quarter of the rows */
    double hits; /* no unrelated row is as near, as in recall@1 */
} psd_retrieval;

/* `points` has the embedded gallery, and gets centred. Adds to scores[k] the score of the first
 * ranks[k] coordinates, for `count` rising ranks. */
psdlab_status psd_score_retrieval(psd_retrieval *scores, const size_t *ranks, size_t count,
                                  psd_floats points, const psd_holdout *holdout);
