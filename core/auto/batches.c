#include "auto/batches.h"

#include <string.h>

enum { GROUP = 4 };

psd_batches psd_take_batches(psd_arena *arena, psd_subset set, size_t size) {
    return (psd_batches){
        .set = set,
        .size = size,
        .next = set.count,
        .order = psd_take(arena, uint32_t, set.count),
        .by_class = psd_take(arena, uint32_t, set.count),
        .shuffled = psd_take(arena, uint32_t, set.count),
        .class_ends = psd_take(arena, uint32_t, set.table->class_count + 1),
        .group_starts = psd_take(arena, uint32_t, set.count + 1),
    };
}

/* This is a counting sort of shuffled indices. */
void psd_sort_by_class(const psd_batches *b, psdlab_random *random) {
    size_t classes = b->set.table->class_count;
    memset(b->class_ends, 0, (classes + 1) * sizeof *b->class_ends);
    for (size_t i = 0; i < b->set.count; i++)
        b->class_ends[psd_class_of(b->set, i) + 1]++;
    for (size_t c = 1; c < classes; c++)
        b->class_ends[c] += b->class_ends[c - 1];
    psdlab_random_order(random, (uint32_t)b->set.count, b->shuffled);
    for (size_t i = 0; i < b->set.count; i++)
        b->by_class[b->class_ends[psd_class_of(b->set, b->shuffled[i])]++] = b->shuffled[i];
}

static void start_pass(psd_batches *b, psdlab_random *random) {
    psd_sort_by_class(b, random);
    uint32_t groups = 0;
    for (uint32_t c = 0, at = 0; c < b->set.table->class_count; at = b->class_ends[c++])
        for (; at < b->class_ends[c]; at += GROUP)
            b->group_starts[groups++] = at;
    b->group_starts[groups] = (uint32_t)b->set.count;
    psdlab_random_order(random, groups, b->shuffled);
    for (size_t g = 0, placed = 0; g < groups; g++) {
        const uint32_t *bounds = b->group_starts + b->shuffled[g];
        for (size_t at = bounds[0]; at < bounds[1]; at++)
            b->order[placed++] = b->by_class[at];
    }
    b->next = 0;
}

const uint32_t *psd_next_batch(psd_batches *batches, psdlab_random *random) {
    if (batches->next + batches->size > batches->set.count)
        start_pass(batches, random);
    batches->next += batches->size;
    return batches->order + batches->next - batches->size;
}
