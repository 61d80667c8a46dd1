#include "model/vote.h"

#include "base/growth.h"
#include "base/matrix.h"
#include "preprocess/copies.h"
#include "preprocess/folds.h"

#include <stdlib.h>

typedef struct {
    uint32_t point, class, votes;
} Ballot;

struct Voters {
    Rows *points;    /* the distinct ones, as a matrix */
    Ballot *ballots; /* by point, and then by class */
    size_t *starts;  /* of each point's ballots */
    size_t class_count;
};

void voters_free(Voters *voters) {
    if (!voters)
        return;
    rows_free(voters->points);
    g_free(voters->ballots);
    g_free(voters->starts);
    g_free(voters);
}

static int compare_ballots(const void *first, const void *second) {
    const Ballot *a = first, *b = second;
    return a->point != b->point ? (a->point > b->point) - (a->point < b->point)
                                : (a->class > b->class) - (a->class < b->class);
}

static void merge_ballots(Voters *voters, size_t count, size_t points) {
    Ballot *ballots = voters->ballots;
    if (points < count)
        qsort(ballots, count, sizeof *ballots, compare_ballots);
    for (size_t i = 0, kept = 0; i < count; i++) {
        if (kept && compare_ballots(&ballots[kept - 1], &ballots[i]) == 0)
            ballots[kept - 1].votes++;
        else
            ballots[kept++] = ballots[i];
        voters->starts[ballots[i].point + 1] = kept;
    }
}

Voters *voters_new(const Rows *embedded, GError **error) {
    g_autoptr(Voters) voters = g_new0(Voters, 1);
    voters->class_count = embedded->class_count;
    g_autofree uint32_t *first = first_equal_rows(embedded, error);
    if (!first || !ALLOCATE(voters->ballots, embedded->count, error) ||
        !ALLOCATE(voters->starts, embedded->count + 1, error))
        return NULL;
    uint32_t points = 0;
    for (uint32_t i = 0; i < embedded->count; i++) {
        uint32_t equal = first[i];
        voters->ballots[i] =
            (Ballot){equal == i ? points : voters->ballots[equal].point, embedded->classes[i], 1};
        if (equal == i)
            first[points++] = i;
    }
    merge_ballots(voters, embedded->count, points);
    if (points == embedded->count && rows_are_matrix(embedded)) {
        voters->points = rows_view(embedded, "");
        return g_steal_pointer(&voters);
    }
    g_autoptr(Rows) distinct = rows_select(embedded, first, points, "", error);
    voters->points = distinct ? rows_gathered(distinct, NULL, "", error) : NULL;
    return voters->points ? g_steal_pointer(&voters) : NULL;
}

/* `votes` holds those of the query before. */
static void count_votes(Votes *votes, const Voters *voters, const psdlab_neighbour *nearest,
                        size_t k, double bandwidth) {
    enum { SIXTH = 5 };
    for (; votes->count; votes->count--)
        votes->shares[votes->classes[votes->count - 1]] = 0;
    double width = bandwidth * nearest[MIN(SIXTH, k - 1)].distance, total = 0;
    for (size_t n = 0; n < k; n++) {
        double excess = nearest[n].distance - nearest[0].distance;
        double weight = excess > 0 ? exp(-excess / width) : 1;
        const size_t *span = voters->starts + nearest[n].index;
        for (const Ballot *ballot = voters->ballots + span[0];
             weight > 0 && ballot < voters->ballots + span[1]; ballot++) {
            if (votes->shares[ballot->class] == 0)
                votes->classes[votes->count++] = ballot->class;
            votes->shares[ballot->class] += weight * ballot->votes;
            total += weight * ballot->votes;
        }
    }
    for (size_t c = 0; c < votes->count; c++)
        votes->shares[votes->classes[c]] /= total;
}

/* Each query is polled once for each bandwidth, under the numbers query · count + bandwidth. */
static bool poll(const Voters *voters, size_t nearest, const double *bandwidths, size_t variants,
                 const double *queries, size_t count, TakeVotes *take, void *context,
                 GError **error) {
    enum { BATCH = 1 << 16 };
    const Rows *points = voters->points;
    size_t k = MIN(nearest, points->count);
    g_autofree psdlab_neighbour *found = NULL;
    g_autofree uint32_t *classes = NULL;
    g_autofree double *shares = NULL;
    if (!ALLOCATE(found, MIN(count, BATCH) * k, error) ||
        !ALLOCATE(classes, voters->class_count, error) ||
        !ALLOCATE(shares, voters->class_count, error))
        return false;
    Votes votes = {0, classes, shares};
    for (size_t first = 0; first < count; first += BATCH) {
        size_t batch = MIN(BATCH, count - first);
        if (!library_ok(psdlab_nearest(points->values, points->count, queries + first * points->dim,
                                       batch, points->dim, k, found),
                        error))
            return false;
        for (size_t at = 0; at < batch * variants; at++) {
            count_votes(&votes, voters, found + at / variants * k, k, bandwidths[at % variants]);
            take(context, first * variants + at, &votes);
        }
    }
    return true;
}

bool voters_poll(const Voters *voters, size_t nearest, double bandwidth, const double *queries,
                 size_t count, TakeVotes *take, void *context, GError **error) {
    return poll(voters, nearest, &bandwidth, 1, queries, count, take, context, error);
}

uint32_t votes_winner(const Votes *votes) {
    uint32_t winner = votes->classes[0];
    for (size_t c = 1; c < votes->count; c++)
        if (votes->shares[votes->classes[c]] > votes->shares[winner])
            winner = votes->classes[c];
    return winner;
}

static const double BANDWIDTHS[] = {0.25, 0.125, 0.5, 1 / 16.0, 1, 1 / 32.0, 2, 1 / 64.0, 8};
enum { CANDIDATES = G_N_ELEMENTS(BANDWIDTHS) };

typedef struct {
    const uint32_t *truth;
    double scores[CANDIDATES];
} Brier;

static void add_brier_score(void *context, size_t at, const Votes *votes) {
    Brier *brier = context;
    double score = 1 - 2 * votes->shares[brier->truth[at / CANDIDATES]];
    for (size_t c = 0; c < votes->count; c++)
        score += votes->shares[votes->classes[c]] * votes->shares[votes->classes[c]];
    brier->scores[at % CANDIDATES] += score;
}

bool choose_bandwidth(double *bandwidth, const Rows *embedded, size_t nearest, psdlab_random random,
                      GError **error) {
    enum { FOLDS = 10, ENOUGH_QUERIES = 1000 };
    g_autoptr(Rows) rows = rows_shuffled(embedded, random, "", error);
    if (!rows)
        return false;
    size_t groups = group_count(rows), folds = MIN(FOLDS, groups);
    Brier brier = {0};
    for (size_t fold = 0, asked = 0; folds > 1 && fold < folds && asked < ENOUGH_QUERIES; fold++) {
        g_autoptr(Rows) known = rows_of_fold(rows, fold, folds, false, "", error);
        g_autoptr(Rows) held_out = known ? rows_of_fold(rows, fold, folds, true, "", error) : NULL;
        if (!held_out)
            return false;
        asked += held_out->count = MIN(held_out->count, ENOUGH_QUERIES);
        g_autoptr(Rows) queries = rows_gathered(held_out, NULL, "", error);
        g_autoptr(Voters) voters = queries ? voters_new(known, error) : NULL;
        brier.truth = held_out->classes;
        if (!voters || !poll(voters, nearest, BANDWIDTHS, CANDIDATES, queries->values,
                             queries->count, add_brier_score, &brier, error))
            return false;
    }
    *bandwidth = BANDWIDTHS[psd_argmin(brier.scores, CANDIDATES)];
    return true;
}
