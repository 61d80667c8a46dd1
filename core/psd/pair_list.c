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
