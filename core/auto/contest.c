#include "auto/contest.h"

#include "auto/pair_whitening.h"
#include "auto/retrieval.h"
#include "auto/tasks.h"

#include <math.h>
#include <string.h>

/* A tie goes to the first of the entries, so the plain distance comes first. */
enum { RAW, SCALED, UNITS, SHRINKAGES = 5, MOST_FOLDS = 12, MOST_RANKS = 32 };
static const double shrinkages[SHRINKAGES] = {1, 0.7, 0.3, 0.05, 0.005};

typedef struct {
    size_t units, shrinkage;
    psd_emphasis emphasis;
} entry;

typedef struct {
    const psd_links *links;
    size_t rank; /* the most that an entry may have */
    psdlab_random random;
    psd_holdout folds[MOST_FOLDS];
    size_t fold_count, queries;
    psd_retrieval scores[UNITS][SHRINKAGES][PSD_EMPHASES];
} contest;

/* Small sets are split several times, unless they are so wide that each fold takes long. */
static psdlab_status draw_folds(contest *c, psd_arena *arena) {
    enum { FEWEST_PAIRS = 8, ENOUGH_QUERIES = 1500, MANY_CLASSES = 200 };
    const double most_work = 2e9;
    double width = (double)psd_pair_width(c->links->table), work = 0;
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
        work += width * width * (double)c->links->table->dim;
        bool is_varied = c->links->table->class_count >= MANY_CLASSES || f + 1 >= PSD_HOLDOUT_FOLDS;
        if ((c->queries >= ENOUGH_QUERIES && is_varied) || work >= most_work ||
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

/* Columns of about one spread, as in an embedding, make the two units the same. */
static bool units_differ(const psd_table *table) {
    double least = table->scales[psd_argmin(table->scales, table->dim)];
    for (size_t j = 0; j < table->dim; j++)
        if (table->scales[j] > 1.5 * least)
            return true;
    return false;
}

static psd_retrieval score_of(const contest *c, entry e) {
    return c->scores[e.units][e.shrinkage][e.emphasis];
}

static psdlab_status choose_entry(entry *best, contest *c) {
    size_t tried = units_differ(c->links->table) ? UNITS : 1;
    for (size_t task = 0; task < tried * c->fold_count; task++) {
        PSD_ARENA(arena);
        size_t units = task % tried;
        fold_work work = {c->folds + task / tried, c->rank, .scores = c->scores[units]};
        psdlab_status status = psd_find_pair_scatters(&work.scatters, &arena, &work.fold->training,
                                                      units == RAW, c->random);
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

/* `used` receives the number of axes that are not 0. */
static psdlab_status fit_entry(psd_floats *map, size_t *used, psd_arena *arena, const contest *c,
                               const psd_training *training, entry e) {
    PSD_ARENA(scratch);
    psd_pair_scatters scatters = {0};
    psd_pair_axes axes = {0};
    psdlab_status status =
        psd_find_pair_scatters(&scatters, &scratch, training, e.units == RAW, c->random);
    if (status ||
        (status = psd_find_pair_axes(&axes, arena, &scatters, shrinkages[e.shrinkage], c->rank)))
        return status;
    *map = axes.map;
    *used = psd_emphasise(axes.map, axes.map, &axes, e.emphasis);
    return PSDLAB_OK;
}

static psdlab_status score_map(psd_retrieval *scores, const size_t *ranks, size_t count,
                               psd_floats map, const psd_holdout *fold) {
    PSD_ARENA(arena);
    psd_floats points = psd_take_floats(&arena, map.rows, fold->gallery.count);
    size_t reached[MOST_RANKS];
    for (size_t k = 0; k < count; k++)
        reached[k] = psd_min(ranks[k], map.rows);
    psdlab_status status = psd_arena_status(&arena);
    if (status || (status = psd_project(points, map, fold->gallery)))
        return status;
    return psd_score_retrieval(scores, reached, count, points, fold);
}

/* Lowers the rank by a quarter at a time, and stops before the first that scores worse. */
static psdlab_status choose_rank(size_t *rank, const contest *c, entry e) {
    size_t ranks[MOST_RANKS], first = MOST_RANKS, last = MOST_RANKS - 1, at = last;
    psd_retrieval scores[MOST_RANKS] = {0};
    for (size_t next = c->rank; next && first; next = next * 3 / 4)
        ranks[--first] = next;
    for (size_t f = 0; f < c->fold_count; f++) {
        PSD_ARENA(arena);
        psd_floats map = {0};
        size_t used = 0;
        psdlab_status status = fit_entry(&map, &used, &arena, c, &c->folds[f].training, e);
        if (status || (status = score_map(scores + first, ranks + first, MOST_RANKS - first, map,
                                          c->folds + f)))
            return status;
    }
    while (at > first && scores[at - 1].loss <= scores[last].loss &&
           scores[at - 1].hits >= scores[last].hits)
        at--;
    *rank = ranks[at];
    return PSDLAB_OK;
}

/* The rows among `rows` that are in the classes of `classed`. */
static psd_subset take_classed(psd_arena *arena, psd_subset rows, const psd_table *classed) {
    uint32_t *kept = psd_take(arena, uint32_t, rows.count);
    psd_subset set = {classed, kept, 0};
    for (size_t i = 0; kept && i < rows.count; i++)
        if (classed->classes[rows.rows[i]] < classed->class_count)
            kept[set.count++] = rows.rows[i];
    return set;
}

/* NCA runs on as few folds as show that it loses, since it costs the most. It must win by a
 * standard error, as it fits the classes that it saw more closely than the others do. */
static psdlab_status try_nca(psd_winner *winner, psd_arena *arena, const contest *c, size_t rank,
                             double loss) {
    psd_subset all = {0};
    psd_retrieval score = {0};
    double bound = loss - sqrt(loss);
    if (bound <= 0 || !c->links->has_classes || !c->folds[0].splits_rows)
        return PSDLAB_OK;
    psdlab_status status = psd_keep_classes(&all, arena, c->links->table, 2);
    if (status || (status = psd_select_candidates(&winner->ensemble, all, rank, c->random)))
        return status;
    for (size_t f = 0; f < c->fold_count && score.loss < bound; f++) {
        PSD_ARENA(scratch);
        psd_subset set = take_classed(&scratch, c->folds[f].training.rows, all.table);
        psd_learned learned = {0};
        if ((status = psd_arena_status(&scratch)) ||
            (status =
                 psd_fit_ensemble(&learned, &scratch, set, &winner->ensemble, rank, c->random)) ||
            (status = score_map(&score, &learned.map.rows, 1, learned.map, c->folds + f)))
            return status;
    }
    if (!(score.loss < bound))
        return PSDLAB_OK;
    winner->name = NULL;
    winner->accuracy = score.hits / (double)c->queries;
    return psd_fit_ensemble(&winner->learned, arena, all, &winner->ensemble, rank, c->random);
}

static const char *name_of(entry e) {
    if (e.emphasis != PSD_EVEN)
        return "weighted within-class whitening";
    if (e.shrinkage)
        return "within-class whitening";
    return e.units == RAW ? "the plain distance" : "the distance on scaled columns";
}

static void keep_rows(psd_floats *map, size_t rows) {
    for (size_t j = 0; j < map->cols; j++)
        memmove(map->at + j * rows, psd_float_column(*map, j), rows * sizeof(float));
    map->rows = rows;
}

psdlab_status psd_hold_contest(psd_winner *winner, psd_arena *arena, const psd_links *links,
                               size_t rank, psdlab_random random) {
    PSD_ARENA(scratch);
    const psd_table *table = links->table;
    size_t width = psd_pair_width(table), used = 0;
    contest c = {links, rank ? psd_min(rank, width) : width, .random = random};
    entry best = {SCALED, 1, PSD_SOFT}; /* for too few pairs to hold any out */
    uint32_t *rows = psd_take(&scratch, uint32_t, table->count);
    psdlab_status status = psd_arena_status(&scratch);
    if (status || (status = draw_folds(&c, &scratch)) ||
        (c.fold_count && (status = choose_entry(&best, &c))))
        return status;
    psd_retrieval score = score_of(&c, best);
    *winner = (psd_winner){.name = name_of(best),
                           .accuracy = c.queries ? score.hits / (double)c.queries : NAN};
    if ((status = try_nca(winner, arena, &c, rank, score.loss)) || !winner->name)
        return status;

    size_t kept = c.rank;
    for (uint32_t row = 0; row < table->count; row++)
        rows[row] = row;
    psd_training all = {*links, {table, rows, table->count}};
    if ((!rank && c.fold_count && (status = choose_rank(&kept, &c, best))) ||
        (status = fit_entry(&winner->learned.map, &used, arena, &c, &all, best)))
        return status;
    keep_rows(&winner->learned.map, psd_min(kept, used));
    return PSDLAB_OK;
}
