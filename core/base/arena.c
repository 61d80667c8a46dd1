#include "base/arena.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

struct psd_block {
    struct psd_block *next;
};

void *psd_take_items(psd_arena *arena, size_t rows, size_t cols, size_t item_size) {
    size_t bytes = 0;
    bool overflows = __builtin_mul_overflow(rows, cols, &bytes) ||
                     __builtin_mul_overflow(bytes, item_size, &bytes) ||
                     __builtin_add_overflow(bytes, CACHE_LINE, &bytes);
    struct psd_block *block = overflows ? NULL : calloc(1, bytes);
    if (!block) {
        arena->exhausted = true;
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return (char *)block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE);
}

void psd_arena_free(psd_arena *arena) {
    while (arena->blocks) {
        struct psd_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}
