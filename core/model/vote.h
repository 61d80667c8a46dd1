/* The weighted vote of nearest neighbours. Equal neighbours are one point with several votes, so
 * tied rows all count. The nearest points vote with the weights
 *
 *   exp(−(d² − d₁²) / (h d₆²))
 *
 * where d₁ and d₆ are the distances to the nearest and the sixth nearest, and h is the bandwidth.
 * These make a quarter of the vote, and those of a local ridge regression make the rest. A class
 * with a negative sum gets 0.
 */
#pragma once

#include "preprocess/rows.h"

enum { WEIGHTED_VOTERS = 32 };

typedef struct {
    double bandwidth, ridge; /* h and λ; a ridge of 0 leaves the regression out */
} VoteWeights;

typedef struct Voters Voters;

/* `embedded` has dense rows with classes, and must outlive the result. NULL on failure. */
Voters *voters_new(const Rows *embedded, GError **error);
void voters_free(Voters *voters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Voters, voters_free)

/* One query's votes. They add up to 1, and only the voters' classes are listed. */
typedef struct {
    size_t count;
    uint32_t *classes; /* that of the nearest voter first */
    double *shares;    /* by class */
} Votes;

typedef void TakeVotes(void *context, size_t query, const Votes *votes);

bool voters_poll(const Voters *voters, size_t nearest, VoteWeights rule, const double *queries,
                 size_t count, TakeVotes *take, void *context, GError **error);

/* Of tied classes, the one that is listed first. */
uint32_t votes_winner(const Votes *votes);

/* The bandwidth and ridge with the least Brier score, by cross-validation among the embedded rows.
 */
bool choose_vote_weights(VoteWeights *rule, const Rows *embedded, size_t nearest,
                         psdlab_random random, GError **error);
