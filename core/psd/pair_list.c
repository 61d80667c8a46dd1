#include "psd/pair_list.h"

psd_pair_list psd_take_pair_list(psd_arena *arena, const psd_set *whole, size_t capacity) {
    psd_pair_list list = {*whole, whole, psd_take(arena, psdlab_pair, capacity),
                          psd_take(arena, double, capacity),
                          whole->data.relations ? psd_take(arena, int8_t, capacity) : NULL};
    list.set.data.count = capacity;
    list.set.data.pairs = list.pairs;
    list.set.data.targets = list.targets;
    list.set.data.relations = list.relations;
    return list;
}

void psd_pair_list_fill(psd_pair_list *list, size_t kept, const uint32_t *chosen, size_t count) {
    const psdlab_observations *from = &list->whole->data;
    list->set.data.count = kept + count;
    for (size_t i = 0; i < count; i++) {
        list->pairs[kept + i] = from->pairs[chosen[i]];
        list->targets[kept + i] = from->targets[chosen[i]];
        if (list->relations)
            list->relations[kept + i] = from->relations[chosen[i]];
    }
}

/* A counting sort. */
void psd_order_pairs(psd_set *set, psd_arena *arena) {
    enum { CACHED_NUMBERS = 16384 };
    size_t points = set->scratch.cols, count = set->data.count;
    if (set->form->input_size || points * set->scratch.stride <= CACHED_NUMBERS)
        return;
    PSD_ARENA(brief);
    uint32_t *starts = psd_take(&brief, uint32_t, points + 1),
             *order = psd_take(&brief, uint32_t, count);
    psd_pair_list list = psd_take_pair_list(arena, set, count);
    if (brief.exhausted || arena->exhausted) {
        arena->exhausted = true;
        return;
    }
    const psdlab_pair *pairs = set->data.pairs;
    for (size_t p = 0; p < count; p++)
        starts[pairs[p].first + 1]++;
    for (size_t i = 0; i < points; i++)
        starts[i + 1] += starts[i];
    for (uint32_t p = 0; p < count; p++)
        order[starts[pairs[p].first]++] = p;
    psd_pair_list_fill(&list, 0, order, count);
    *set = list.set;
}

void psd_subtract_few_pairs(psd_set *set, psd_arena *arena) {
    psdlab_observations data = set->data;
    if (set->form != &psd_point_pairs || 3 * data.count > 2 * data.point_count)
        return;
    double *differences = psd_take_matrix(arena, data.dim, data.count).at;
    for (uint32_t p = 0; differences && p < data.count; p++)
        set->form->gather((psd_gathered){.inputs = differences + p * data.dim}, &data, &p, 1);
    data.form = PSDLAB_VECTORS;
    data.inputs = differences;
    *set = psd_take_set(arena, &data, set->scratch.rows);
}
