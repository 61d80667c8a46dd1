#include "auto/holdout.h"

#include "base/disjoint_sets.h"

#include <string.h>

enum { MOST_GALLERY = 3000, MOST_QUERIES = 2000 };

/* Joins the rows that have the same label. `first` is scratch. */
static void join_by(uint32_t *parents, uint32_t *first, const uint32_t *labels, size_t count) {
    for (uint32_t row = (uint32_t)count; row-- > 0;)
        first[labels[row]] = row;
    for (uint32_t row = 0; row < count; row++)
        psd_join(parents, first[labels[row]], row);
}

/* Names the block of each row, which is its group joined with its class if `by_class`. Returns
 * whether no block has over a quarter of the similar pairs. */
static bool find_blocks(uint32_t *blocks, uint32_t *scratch, const psd_links *links,
                        bool by_class) {
    const psd_table *table = links->table;
    for (uint32_t row = 0; row < table->count; row++)
        blocks[row] = row;
    if (by_class)
        join_by(blocks, scratch, table->classes, table->count);
    if (table->groups)
        join_by(blocks, scratch, table->groups, table->count);
    for (uint32_t row = 0; row < table->count; row++)
        blocks[row] = psd_root_of(blocks, row);
    memset(scratch, 0, table->count * sizeof *scratch);
    size_t most = 0;
    for (size_t p = 0; p < links->similar.count; p++)
        most = psd_max(most, ++scratch[blocks[links->similar.at[p].first]]);
    return PSD_HOLDOUT_FOLDS * most <= links->similar.count;
}

/* Deals the blocks to the folds in a random order, each to the fold with the fewest rows. */
static psdlab_status mark_fold(bool *is_held, const uint32_t *blocks, size_t count, size_t fold,
                               psdlab_random *random) {
    PSD_ARENA(arena);
    uint32_t *order = psd_take(&arena, uint32_t, count), *sizes = psd_take(&arena, uint32_t, count);
    if (arena.exhausted)
        return psd_arena_status(&arena);
    double filled[PSD_HOLDOUT_FOLDS] = {0};
    for (size_t row = 0; row < count; row++)
        sizes[blocks[row]]++;
    psdlab_random_order(random, (uint32_t)count, order);
    for (size_t i = 0; i < count; i++) {
        size_t emptiest = psd_argmin(filled, PSD_HOLDOUT_FOLDS);
        filled[emptiest] += sizes[order[i]];
        is_held[order[i]] = emptiest == fold;
    }
    for (size_t row = 0; row < count; row++)
        is_held[row] = is_held[blocks[row]];
    return PSDLAB_OK;
}

typedef struct {
    uint32_t *rows, *places; /* a row's place counts from 1, and is 0 until it has one */
    size_t count;
} gallery;

static uint32_t place_in(gallery *g, uint32_t row) {
    if (!g->places[row]) {
        g->rows[g->count++] = row;
        g->places[row] = (uint32_t)g->count;
    }
    return g->places[row] - 1;
}

/* Both rows of a held-out pair are queries. */
static void add_queries(psd_pairs *queries, gallery *g, psdlab_pair pair, bool by_class) {
    if (queries->count + 2 > MOST_QUERIES)
        return;
    uint32_t known = (uint32_t)g->count;
    uint32_t first = place_in(g, pair.first), second = place_in(g, pair.second);
    if (!by_class || first >= known)
        queries->at[queries->count++] = (psdlab_pair){first, by_class ? first : second};
    if (!by_class || second >= known)
        queries->at[queries->count++] = (psdlab_pair){second, by_class ? second : first};
}

/* Every held-out row that has another of its class is a query. `last` is scratch. */
static void add_class_queries(psd_pairs *queries, gallery *g, const psd_table *table,
                              const bool *is_held, uint32_t *last) {
    memset(last, 0, table->class_count * sizeof *last);
    for (uint32_t row = 0; row < table->count; row++) {
        uint32_t *before = last + table->classes[row]; /* counted from 1 */
        if (is_held[row] && *before)
            add_queries(queries, g, (psdlab_pair){*before - 1, row}, true);
        *before = is_held[row] ? row + 1 : *before;
    }
}

static void share_pairs(psd_holdout *holdout, gallery *g, const psd_links *links,
                        const bool *is_held, size_t fold) {
    psd_links *kept = &holdout->training.links;
    for (size_t p = 0; p < links->similar.count; p++) {
        psdlab_pair pair = links->similar.at[p];
        int ends = holdout->splits_rows ? is_held[pair.first] + is_held[pair.second]
                                        : 2 * (p % PSD_HOLDOUT_FOLDS == fold);
        if (ends == 0)
            kept->similar.at[kept->similar.count++] = pair;
        if (ends == 2 && !links->has_classes)
            add_queries(&holdout->queries, g, pair, false);
    }
    for (size_t p = 0; p < links->dissimilar.count; p++) {
        psdlab_pair pair = links->dissimilar.at[p];
        if (!is_held[pair.first] && !is_held[pair.second])
            kept->dissimilar.at[kept->dissimilar.count++] = pair;
    }
}

psdlab_status psd_hold_out(psd_holdout *holdout, psd_arena *arena, const psd_links *links,
                           size_t fold, psdlab_random random) {
    PSD_ARENA(scratch);
    const psd_table *table = links->table;
    size_t count = table->count;
    uint32_t *blocks = psd_take(&scratch, uint32_t, count),
             *rows = psd_take(arena, uint32_t, count);
    bool *is_held = psd_take(&scratch, bool, count);
    gallery g = {psd_take(arena, uint32_t, MOST_GALLERY), psd_take(&scratch, uint32_t, count), 0};
    psd_links kept = {table,
                      {psd_take(arena, psdlab_pair, links->similar.count), 0},
                      {psd_take(arena, psdlab_pair, links->dissimilar.count), 0},
                      links->has_classes,
                      links->is_labelled};
    *holdout = (psd_holdout){.training = {kept, {table, rows, 0}},
                             .queries = {psd_take(arena, psdlab_pair, MOST_QUERIES), 0}};
    if (arena->exhausted || scratch.exhausted)
        return psd_arena_status(arena->exhausted ? arena : &scratch);

    holdout->splits_rows = find_blocks(blocks, rows, links, true);
    if (!holdout->splits_rows && (table->groups || links->has_classes)) {
        find_blocks(blocks, rows, links, false);
        holdout->splits_rows = true;
    }
    psdlab_status status =
        holdout->splits_rows ? mark_fold(is_held, blocks, count, fold, &random) : PSDLAB_OK;
    share_pairs(holdout, &g, links, is_held, fold);
    if (links->has_classes)
        add_class_queries(&holdout->queries, &g, table, is_held, blocks);
    for (uint32_t row = 0; row < count; row++) {
        if (!is_held[row])
            rows[holdout->training.rows.count++] = row;
        if ((is_held[row] || !holdout->splits_rows) && g.count < MOST_GALLERY)
            place_in(&g, row);
    }
    holdout->gallery = (psd_subset){table, g.rows, g.count};
    if (!holdout->training.links.similar.count)
        holdout->queries.count = 0;
    return status;
}
