#include "auto/links.h"

#include "base/disjoint_sets.h"

enum { MOST_PAIRS = 1 << 16 };

static uint32_t *take_class_sizes(psd_arena *arena, const psd_table *table) {
    uint32_t *sizes = psd_take(arena, uint32_t, table->class_count);
    for (size_t row = 0; sizes && row < table->count; row++)
        sizes[table->classes[row]]++;
    return sizes;
}

psdlab_status psd_has_small_classes(bool *answer, const psd_table *table) {
    enum { FEWEST_CLASSES = 20 };
    PSD_ARENA(arena);
    const uint32_t *sizes = take_class_sizes(&arena, table);
    size_t classes = 0, rows = 0;
    for (size_t c = 0; sizes && c < table->class_count; c++)
        classes += sizes[c] > 1;
    for (size_t c = 0; sizes && c < table->class_count; c++)
        rows += sizes[c] <= classes ? sizes[c] : 0;
    *answer = classes >= FEWEST_CLASSES && 2 * rows > table->count;
    return psd_arena_status(&arena);
}

/* Keeps a random sample of the pairs, in a random order. */
static void shuffle(psd_pairs *pairs, psdlab_random *random) {
    size_t kept = psd_min(pairs->count, MOST_PAIRS);
    for (size_t p = 0; p < kept; p++) {
        size_t other = p + psdlab_random_below(random, (uint32_t)(pairs->count - p));
        psdlab_pair pair = pairs->at[other];
        pairs->at[other] = pairs->at[p];
        pairs->at[p] = pair;
    }
    pairs->count = kept;
}

psdlab_status psd_link_classes(psd_links *links, psd_arena *arena, const psd_table *table,
                               psdlab_random *random) {
    enum { PARTNERS = 4 };
    PSD_ARENA(scratch);
    psd_pairs similar = {psd_take(arena, psdlab_pair, PARTNERS * table->count), 0};
    /* These are rows counted from 1, so that 0 ends a class. */
    uint32_t *last = psd_take(&scratch, uint32_t, table->class_count);
    uint32_t *before = psd_take(&scratch, uint32_t, table->count);
    if (arena->exhausted || scratch.exhausted)
        return psd_arena_status(arena->exhausted ? arena : &scratch);
    for (uint32_t row = 0; row < table->count; row++) {
        before[row] = last[table->classes[row]];
        last[table->classes[row]] = row + 1;
        for (uint32_t k = 0, at = before[row]; at && k < PARTNERS; k++, at = before[at - 1])
            similar.at[similar.count++] = (psdlab_pair){row, at - 1};
    }
    shuffle(&similar, random);
    *links = (psd_links){table, similar, .has_classes = true, .is_labelled = true};
    return PSDLAB_OK;
}

void psd_find_components(uint32_t *components, bool *is_paired, psd_given_pairs given) {
    for (uint32_t row = 0; row < given.row_count; row++)
        components[row] = row;
    for (size_t p = 0; p < given.count; p++) {
        psdlab_pair pair = given.pairs[p];
        is_paired[pair.first] = is_paired[pair.second] = true;
        if (given.relations[p] == PSDLAB_AT_MOST)
            psd_join(components, pair.first, pair.second);
    }
    for (uint32_t row = 0; row < given.row_count; row++)
        components[row] = psd_root_of(components, row);
}

/* One wrong pair joins two classes, and a likeness that is a matter of degree joins all rows. The
 * signs are dissimilar pairs inside a component, or a component with nearly all similar pairs. */
static bool components_are_classes(const psd_links *links, uint32_t *pairs_in) {
    const uint32_t *classes = links->table->classes;
    size_t inside = 0, most = 0;
    for (size_t p = 0; p < links->dissimilar.count; p++)
        inside += classes[links->dissimilar.at[p].first] == classes[links->dissimilar.at[p].second];
    for (size_t p = 0; p < links->similar.count; p++)
        most = psd_max(most, ++pairs_in[classes[links->similar.at[p].first]]);
    return 100 * inside <= links->dissimilar.count && 10 * most < 9 * links->similar.count;
}

psdlab_status psd_link_pairs(psd_links *links, psd_arena *arena, const psd_table *table,
                             psd_given_pairs given, psdlab_random *random) {
    PSD_ARENA(scratch);
    size_t similar = 0;
    for (size_t p = 0; p < given.count; p++)
        similar += given.relations[p] == PSDLAB_AT_MOST;
    psdlab_pair *pairs = psd_take(arena, psdlab_pair, given.count);
    uint32_t *places = psd_take(&scratch, uint32_t, given.row_count); /* from 1; 0 if left out */
    uint32_t *pairs_in = psd_take(&scratch, uint32_t, table->class_count);
    if (arena->exhausted || scratch.exhausted)
        return psd_arena_status(arena->exhausted ? arena : &scratch);
    *links = (psd_links){table, {pairs, 0}, {pairs + similar, 0}, false, false};
    for (uint32_t row = 0; row < table->count; row++)
        places[table->picks[row]] = row + 1;
    for (size_t p = 0; p < given.count; p++) {
        uint32_t first = places[given.pairs[p].first], second = places[given.pairs[p].second];
        psd_pairs *to = given.relations[p] == PSDLAB_AT_MOST ? &links->similar : &links->dissimilar;
        if (first && second && first != second)
            to->at[to->count++] = (psdlab_pair){first - 1, second - 1};
    }
    shuffle(&links->similar, random);
    shuffle(&links->dissimilar, random);
    links->has_classes = components_are_classes(links, pairs_in);
    return PSDLAB_OK;
}

psdlab_status psd_keep_classes(psd_subset *kept, psd_arena *arena, const psd_table *table,
                               size_t least) {
    uint32_t *numbers = take_class_sizes(arena, table);
    uint32_t *rows = psd_take(arena, uint32_t, table->count);
    uint32_t *classes = psd_take(arena, uint32_t, table->count);
    psd_table *view = psd_take_copy(arena, table, sizeof *table);
    if (!view)
        return psd_arena_status(arena);
    view->classes = classes;
    view->class_count = 0;
    for (size_t c = 0; c < table->class_count; c++)
        numbers[c] = numbers[c] >= least ? (uint32_t)view->class_count++ : UINT32_MAX;
    *kept = (psd_subset){view, rows, 0};
    for (uint32_t row = 0; row < table->count; row++) {
        classes[row] = numbers[table->classes[row]];
        if (classes[row] != UINT32_MAX)
            rows[kept->count++] = row;
    }
    return PSDLAB_OK;
}

psdlab_status psd_find_large_classes(psd_subset *large, psd_arena *arena, const psd_links *links) {
    enum { MOST_CLASSES = 11, FEWEST_ROWS = 8 };
    psd_subset linked = {0};
    psdlab_status status = psd_keep_classes(&linked, arena, links->table, 2);
    if (status || (status = psd_keep_classes(large, arena, links->table,
                                             psd_max(FEWEST_ROWS, linked.count / 50))))
        return status;
    size_t classes = large->table->class_count;
    if (!links->has_classes || classes < 2 || classes > MOST_CLASSES ||
        10 * large->count < 9 * linked.count)
        large->count = 0;
    return PSDLAB_OK;
}
