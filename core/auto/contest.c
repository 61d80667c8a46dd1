#include "auto/contest.h"

#include "auto/blend.h"
#include "auto/pair_whitening.h"
#include "auto/retrieval.h"
#include "auto/tasks.h"

#include <math.h>
#include <string.h>

/* A tie goes to the first of the entries, so the plain distance comes first. */
enum { RAW, SCALED, UNITS, SHRINKAGES = 6, MOST_FOLDS = 12, MOST_RANKS = 32 };
static const double shrinkages[SHRINKAGES] = {1, 0.93, 0.7, 0.3, 0.05, 0.005};

typedef struct {
    size_t units, shrinkage;
    psd_emphasis emphasis;
} entry;

/* The best entry and NCA, as fitted to some rows. */
typedef struct {
    psd_subset rows;
    psd_floats closed;
    psd_learned nca;
} rivals;

typedef struct {
    const psd_links *links;
    size_t given_rank, rank; /* the second is the most that a metric may have, and is never 0 */
    psdlab_random random;
    psd_holdout folds[MOST_FOLDS];
    size_t fold_count, queries;
    psd_retrieval scores[UNITS][SHRINKAGES][PSD_EMPHASES];
    entry best;
    psd_subset all;
    psd_subset classed; /* the rows that NCA can learn from */
    psd_ensemble ensemble;
    rivals fits[MOST_FOLDS];
} contest;

/* Small sets are split several times, unless they are so wide that each fold takes long. */
static psdlab_status draw_folds(contest *c, psd_arena *arena) {
    enum { FEWEST_PAIRS = 20, FEWEST_QUERIES = 40, ENOUGH_QUERIES = 1500, MANY_CLASSES = 200 };
    const double most_work = 1.5e9;
    const psd_table *table = c->links->table;
    double width = (double)psd_pair_width(table), work = 0;
    uint32_t seed = psdlab_random_below(&c->random, UINT32_MAX);
    for (size_t f = 0; f < MOST_FOLDS && c->links->similar.count >= FEWEST_PAIRS; f++) {
        psd_holdout *fold = c->folds + c->fold_count;
        psdlab_status status =
            psd_hold_out(fold, arena, c->links, f % PSD_HOLDOUT_FOLDS,
                         psdlab_random_stream(seed, "folds", f / PSD_HOLDOUT_FOLDS));
        if (status)
            return status;
        if (!fold->queries.count)
            continue;
        c->fold_count++;
        c->queries += fold->queries.count;
        work += width * width * (double)table->dim;
        bool is_varied = table->class_count >= MANY_CLASSES || f + 1 >= PSD_HOLDOUT_FOLDS;
        if ((c->queries >= ENOUGH_QUERIES && is_varied) ||
            (work >= most_work && c->queries >= FEWEST_QUERIES) ||
            (!fold->splits_rows && f + 1 == PSD_HOLDOUT_FOLDS))
            break;
    }
    return PSDLAB_OK;
}

typedef struct {
    const psd_holdout *fold;
    size_t rank;
    psd_pair_scatters scatters;
    psd_retrieval (*scores)[PSD_EMPHASES];
} fold_work;

static psdlab_status score_shrinkage(void *context, size_t shrinkage) {
    const fold_work *work = context;
    PSD_ARENA(arena);
    psd_subset gallery = work->fold->gallery;
    psd_pair_axes axes = {0};
    psdlab_status status =
        psd_find_pair_axes(&axes, &arena, &work->scatters, shrinkages[shrinkage], work->rank);
    psd_floats even = psd_take_floats(&arena, axes.map.rows, gallery.count);
    psd_floats points = psd_take_floats(&arena, axes.map.rows, gallery.count);
    if (status || (status = psd_arena_status(&arena)) ||
        (status = psd_project(even, axes.map, gallery)))
        return status;
    for (psd_emphasis e = PSD_EVEN; e < PSD_EMPHASES && !status; e++) {
        size_t used = psd_emphasise(points, even, &axes, e);
        status = psd_score_retrieval(&work->scores[shrinkage][e], &used, 1, points, work->fold);
    }
    return status;
}

/* Columns of about one spread, as in an embedding, make the two units the same. Text keeps its
 * units, since scaling up rare words makes the rows that lack them near to all others. */
static bool units_differ(const psd_table *table) {
    bool is_text = table->row_starts && psd_pair_width(table) < table->dim;
    double bound = (is_text ? 100 : 1.5) * table->scales[psd_argmin(table->scales, table->dim)];
    for (size_t j = 0; j < table->dim; j++)
        if (table->scales[j] > bound)
            return true;
    return false;
}

static psd_retrieval score_of(const contest *c, entry e) {
    return c->scores[e.units][e.shrinkage][e.emphasis];
}

static psdlab_status choose_entry(entry *best, contest *c) {
    size_t tried = units_differ(c->links->table) ? UNITS : 1;
    bool is_wide = !c->given_rank && 3 * c->all.count < 2 * c->all.table->dim;
    psd_subset span = is_wide ? c->all : (psd_subset){0};
    for (size_t task = 0; task < tried * c->fold_count; task++) {
        PSD_ARENA(arena);
        size_t units = task % tried;
        fold_work work = {c->folds + task / tried, c->rank, .scores = c->scores[units]};
        psdlab_status status = psd_find_pair_scatters(&work.scatters, &arena, &work.fold->training,
                                                      units == RAW, span, c->random);
        if (status || (status = psd_run_tasks(score_shrinkage, &work, SHRINKAGES)))
            return status;
    }
    *best = (entry){RAW, 0, PSD_EVEN};
    for (entry e = *best; e.units < tried; e.units++)
        for (e.emphasis = PSD_EVEN; e.emphasis < PSD_EMPHASES; e.emphasis++)
            for (e.shrinkage = 0; e.shrinkage < SHRINKAGES; e.shrinkage++)
                *best = score_of(c, e).loss < score_of(c, *best).loss ? e : *best;
    return PSDLAB_OK;
}

static void keep_rows(psd_floats *map, size_t most) {
    size_t rows = psd_min(most, map->rows);
    for (size_t j = 0; j < map->cols; j++)
        memmove(map->at + j * rows, psd_float_column(*map, j), rows * sizeof(float));
    map->rows = rows;
}

static psdlab_status fit_entry(psd_floats *map, psd_arena *arena, const contest *c,
                               const psd_training *training) {
    PSD_ARENA(scratch);
    entry e = c->best;
    psd_pair_scatters scatters = {0};
    psd_pair_axes axes = {0};
    psdlab_status status = psd_find_pair_scatters(&scatters, &scratch, training, e.units == RAW,
                                                  (psd_subset){0}, c->random);
    if (status ||
        (status = psd_find_pair_axes(&axes, arena, &scatters, shrinkages[e.shrinkage], c->rank)))
        return status;
    *map = axes.map;
    keep_rows(map, psd_emphasise(axes.map, axes.map, &axes, e.emphasis));
    return PSDLAB_OK;
}

/* NCA learns from those of the rows that are not alone in their class. */
static psdlab_status fit_nca(psd_learned *learned, psd_arena *arena, const contest *c,
                             psd_subset rows) {
    uint32_t *kept = psd_take(arena, uint32_t, rows.count);
    if (!kept)
        return psd_arena_status(arena);
    psd_subset set = {c->classed.table, kept, 0};
    for (size_t i = 0; i < rows.count; i++)
        if (set.table->classes[rows.rows[i]] < set.table->class_count)
            kept[set.count++] = rows.rows[i];
    return psd_fit_ensemble(learned, arena, set, &c->ensemble, c->given_rank, c->random);
}

static psdlab_status fit_both(rivals *r, psd_arena *arena, const contest *c,
                              const psd_training *training, bool with_nca) {
    r->rows = training->rows;
    psdlab_status status = fit_entry(&r->closed, arena, c, training);
    return status || !with_nca ? status : fit_nca(&r->nca, arena, c, r->rows);
}

/* Unless `is_ordered`, the map may have more axes than the rank, and they are in no order. */
static psdlab_status mix(psd_floats *map, psd_arena *arena, const contest *c, const rivals *r,
                         double share, bool is_ordered) {
    *map = share == 0 ? r->closed : r->nca.map;
    if (share == 0 || share == 1)
        return PSDLAB_OK;
    psdlab_status status = psd_blend(map, arena, r->closed, r->nca.map, share, r->rows);
    return status || !is_ordered ? status : psd_keep_principal(map, arena, r->rows, c->rank);
}

/* Adds up the folds' scores at each of `count` rising ranks. */
static psdlab_status score_mix(psd_retrieval *scores, const size_t *ranks, size_t count,
                               const contest *c, double share) {
    psdlab_status status = PSDLAB_OK;
    for (size_t f = 0; f < c->fold_count && !status; f++) {
        PSD_ARENA(arena);
        psd_floats map = {0};
        if ((status = mix(&map, &arena, c, c->fits + f, share, ranks[0] != SIZE_MAX)))
            return status;
        psd_floats points = psd_take_floats(&arena, map.rows, c->folds[f].gallery.count);
        size_t reached[MOST_RANKS];
        for (size_t k = 0; k < count; k++)
            reached[k] = psd_min(ranks[k], map.rows);
        if (!(status = psd_arena_status(&arena)) &&
            !(status = psd_project(points, map, c->folds[f].gallery)))
            status = psd_score_retrieval(scores, reached, count, points, c->folds + f);
    }
    return status;
}

/* NCA serves the classes that it saw better than the closed forms do, which held-out classes cannot
 * show. So with labels it gets the largest share that costs next to nothing on those. Components
 * may be parts of one class, which flatters NCA, so with pairs each larger share must gain. */
static psdlab_status choose_share(psd_winner *winner, const contest *c) {
    const double shares[] = {0.2, 0.4, 0.7, 1}, slack = c->links->is_labelled ? 1.02 : 0.98;
    const double alone = 0.8; /* NCA alone has no axes left for what tells new classes apart */
    size_t rank = c->given_rank ? c->rank : SIZE_MAX;
    double least = score_of(c, c->best).loss;
    for (size_t s = 0; s < sizeof shares / sizeof *shares; s++) {
        psd_retrieval score = {0};
        psdlab_status status = score_mix(&score, &rank, 1, c, shares[s]);
        if (status)
            return status;
        if (score.loss < (shares[s] == 1 && !c->given_rank ? alone : slack) * least) {
            winner->share = shares[s];
            winner->accuracy = score.hits / (double)c->queries;
            least = fmin(least, score.loss);
        }
    }
    return PSDLAB_OK;
}

/* Lowers the rank by a quarter at a time, and stops before the first that scores worse. */
static psdlab_status choose_rank(size_t *rank, const contest *c, double share) {
    size_t ranks[MOST_RANKS], first = MOST_RANKS, last = MOST_RANKS - 1, at = last;
    psd_retrieval scores[MOST_RANKS] = {0};
    ranks[--first] = c->rank;
    for (size_t next = c->rank * 3 / 4; next && first; next = next * 3 / 4)
        ranks[--first] = next;
    psdlab_status status = score_mix(scores + first, ranks + first, MOST_RANKS - first, c, share);
    double slack =
        0.001 * (double)c->queries; /* Even axes of almost no weight move a score so far. */
    while (at > first && scores[at - 1].loss <= scores[last].loss + slack &&
           scores[at - 1].hits >= scores[last].hits - slack)
        at--;
    *rank = ranks[at];
    return status;
}

/* Sets the best entry, and the winner's share and accuracy. It may lower the rank. */
static psdlab_status validate(psd_winner *winner, size_t *rank, psd_arena *arena, contest *c) {
    bool with_nca = c->links->has_classes;
    psdlab_status status = choose_entry(&c->best, c);
    winner->accuracy = score_of(c, c->best).hits / (double)c->queries;
    if (!status && with_nca && !(status = psd_keep_classes(&c->classed, arena, c->links->table, 2)))
        status = psd_select_candidates(&c->ensemble, c->classed, c->given_rank, c->random);
    for (size_t f = 0; f < c->fold_count && !status; f++)
        status = fit_both(c->fits + f, arena, c, &c->folds[f].training, with_nca);
    if (status || (with_nca && (status = choose_share(winner, c))))
        return status;
    return c->given_rank ? PSDLAB_OK : choose_rank(rank, c, winner->share);
}

static const char *name_of(entry e) {
    if (e.emphasis != PSD_EVEN)
        return "weighted within-class whitening";
    if (e.shrinkage)
        return "within-class whitening";
    return e.units == RAW ? "the plain distance" : "the distance on scaled columns";
}

psdlab_status psd_hold_contest(psd_winner *winner, psd_arena *arena, const psd_links *links,
                               size_t rank, psdlab_random random) {
    PSD_ARENA(scratch);
    const psd_table *table = links->table;
    size_t width = psd_pair_width(table), kept = rank ? rank : width;
    /* This entry stays if there are too few pairs to hold any out. */
    contest c = {links, rank, kept, .random = random,
                 .best = {units_differ(table) ? SCALED : RAW, 2, PSD_EVEN}};
    rivals fits = {0};
    *winner = (psd_winner){.accuracy = NAN};
    psdlab_status status = psd_keep_classes(&c.all, &scratch, table, 1);
    if (status || (status = draw_folds(&c, &scratch)) ||
        (c.fold_count && (status = validate(winner, &kept, &scratch, &c))) ||
        (status = fit_both(&fits, arena, &c, &(psd_training){*links, c.all}, winner->share > 0)) ||
        (status = mix(&winner->learned.map, arena, &c, &fits, winner->share, true)))
        return status;
    keep_rows(&winner->learned.map, kept);
    winner->learned.steps = fits.nca.steps;
    winner->name = name_of(c.best);
    winner->ensemble = c.ensemble;
    return PSDLAB_OK;
}
