/* Union-find with path halving. Each item starts as its own parent. */
#pragma once

#include <stdint.h>

static inline uint32_t psd_root_of(uint32_t *parents, uint32_t item) {
    for (; parents[item] != item; item = parents[item])
        parents[item] = parents[parents[item]];
    return item;
}

static inline void psd_join(uint32_t *parents, uint32_t first, uint32_t second) {
    uint32_t root = psd_root_of(parents, first);
    parents[psd_root_of(parents, second)] = root;
}
