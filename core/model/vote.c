#include "model/vote.h"

#include "base/growth.h"
#include "base/matrix.h"
#include "model/local_ridge.h"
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

/* What one query needs. */
typedef struct {
    const Voters *voters;
    const psdlab_neighbour *nearest;
    size_t k;
    bool is_contested; /* its nearest points hold several classes */
    LocalKernel local;
    double sizes[RIDGE_POINTS];
    double *weights, *work;
    bool *is_listed; /* by class */
    Votes votes;
} Poll;

static void poll_clear(Poll *poll) {
    g_free(poll->weights);
    g_free(poll->work);
    g_free(poll->is_listed);
    g_free(poll->votes.classes);
    g_free(poll->votes.shares);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Poll, poll_clear)

static const Ballot *first_ballot(const Poll *poll, size_t n) {
    return poll->voters->ballots + poll->voters->starts[poll->nearest[n].index];
}

static const Ballot *ballots_end(const Poll *poll, size_t n) {
    return poll->voters->ballots + poll->voters->starts[poll->nearest[n].index + 1];
}

static double rows_at(const Poll *poll, size_t n) {
    double rows = 0;
    for (const Ballot *ballot = first_ballot(poll, n); ballot < ballots_end(poll, n); ballot++)
        rows += ballot->votes;
    return rows;
}

static void open_poll(Poll *poll, const double *query, const psdlab_neighbour *nearest) {
    poll->nearest = nearest;
    poll->is_contested = false;
    for (size_t n = 0; n < poll->k; n++)
        for (const Ballot *ballot = first_ballot(poll, n); ballot < ballots_end(poll, n); ballot++)
            poll->is_contested |= ballot->class != first_ballot(poll, 0)->class;
    if (!poll->is_contested)
        return;
    size_t count = MIN(poll->k, RIDGE_POINTS);
    local_kernel_init(&poll->local, poll->voters->points, query, nearest, count, poll->work);
    for (size_t n = 0; n < count; n++)
        poll->sizes[n] = rows_at(poll, n);
}

/* Each row gets a weight. */
static void weigh_rows(Poll *poll, VoteWeights rule) {
    enum { SIXTH = 5 };
    const psdlab_neighbour *nearest = poll->nearest;
    double width = rule.bandwidth * nearest[MIN(SIXTH, poll->k - 1)].distance, total = 0;
    for (size_t n = 0; n < poll->k; n++) {
        double excess = nearest[n].distance - nearest[0].distance;
        poll->weights[n] = excess > 0 ? exp(-excess / width) : 1;
        total += poll->weights[n] * rows_at(poll, n);
    }
    if (!rule.ridge)
        return;
    double ridge_weights[RIDGE_POINTS];
    local_ridge_weights(&poll->local, poll->sizes, rule.ridge, ridge_weights);
    for (size_t n = 0; n < poll->local.count; n++)
        poll->weights[n] += 3 * total * ridge_weights[n] / poll->sizes[n];
}

static void add_votes(Poll *poll, uint32_t class, double amount) {
    if (!poll->is_listed[class])
        poll->votes.classes[poll->votes.count++] = class;
    poll->is_listed[class] = true;
    poll->votes.shares[class] += amount;
}

static void count_votes(Poll *poll, VoteWeights rule) {
    Votes *votes = &poll->votes;
    for (; votes->count; votes->count--) {
        votes->shares[votes->classes[votes->count - 1]] = 0;
        poll->is_listed[votes->classes[votes->count - 1]] = false;
    }
    if (poll->is_contested)
        weigh_rows(poll, rule);
    for (size_t n = 0; poll->is_contested && n < poll->k; n++)
        for (const Ballot *ballot = first_ballot(poll, n); ballot < ballots_end(poll, n); ballot++)
            add_votes(poll, ballot->class, poll->weights[n] * ballot->votes);
    double total = 0;
    for (size_t c = 0; c < votes->count; c++)
        total += votes->shares[votes->classes[c]] = fmax(votes->shares[votes->classes[c]], 0);
    if (total == 0)
        add_votes(poll, first_ballot(poll, 0)->class, total = 1);
    for (size_t c = 0; c < votes->count; c++)
        votes->shares[votes->classes[c]] /= total;
}

/* Each query is polled once for each rule, under the numbers query · variants + rule. */
static bool poll_by_rules(const Voters *voters, size_t nearest, const VoteWeights *rules,
                          size_t variants, const double *queries, size_t count, TakeVotes *take,
                          void *context, GError **error) {
    enum { BATCH = 1 << 16 };
    const Rows *points = voters->points;
    size_t k = MIN(nearest, points->count), classes = voters->class_count;
    g_autofree psdlab_neighbour *found = NULL;
    g_auto(Poll) poll = {.voters = voters, .k = k};
    if (!ALLOCATE(found, MIN(count, BATCH) * k, error) || !ALLOCATE(poll.weights, k, error) ||
        !ALLOCATE(poll.work, RIDGE_POINTS * points->dim, error) ||
        !ALLOCATE(poll.is_listed, classes, error) ||
        !ALLOCATE(poll.votes.classes, classes, error) ||
        !ALLOCATE(poll.votes.shares, classes, error))
        return false;
    for (size_t query = 0; query < count; query++, queries += points->dim) {
        if (query % BATCH == 0 &&
            !library_ok(psdlab_nearest(points->values, points->count, queries,
                                       MIN(BATCH, count - query), points->dim, k, found),
                        error))
            return false;
        open_poll(&poll, queries, found + query % BATCH * k);
        for (size_t rule = 0; rule < variants; rule++) {
            count_votes(&poll, rules[rule]);
            take(context, query * variants + rule, &poll.votes);
        }
    }
    return true;
}

bool voters_poll(const Voters *voters, size_t nearest, VoteWeights rule, const double *queries,
                 size_t count, TakeVotes *take, void *context, GError **error) {
    return poll_by_rules(voters, nearest, &rule, 1, queries, count, take, context, error);
}

uint32_t votes_winner(const Votes *votes) {
    uint32_t winner = votes->classes[0];
    for (size_t c = 1; c < votes->count; c++)
        if (votes->shares[votes->classes[c]] > votes->shares[winner])
            winner = votes->classes[c];
    return winner;
}

/* The bandwidths are tried without ridge regression, and the ridges at one bandwidth. */
static const VoteWeights RULES[] = {{0.25, 0}, {0.125, 0},    {0.5, 0},     {1 / 16.0, 0},
                                    {1, 0},    {1 / 32.0, 0}, {2, 0},       {1 / 64.0, 0},
                                    {8, 0},    {0.25, 0.1},   {0.25, 0.01}, {0.25, 1}};
enum { CANDIDATES = G_N_ELEMENTS(RULES), BANDWIDTHS = 9 };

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

bool choose_vote_weights(VoteWeights *rule, const Rows *embedded, size_t nearest,
                         psdlab_random random, GError **error) {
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
        if (!voters || !poll_by_rules(voters, nearest, RULES, CANDIDATES, queries->values,
                                      queries->count, add_brier_score, &brier, error))
            return false;
    }
    rule->bandwidth = RULES[psd_argmin(brier.scores, BANDWIDTHS)].bandwidth;
    rule->ridge =
        RULES[BANDWIDTHS + psd_argmin(brier.scores + BANDWIDTHS, CANDIDATES - BANDWIDTHS)].ridge;
    return true;
}
