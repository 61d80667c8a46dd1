#include "base/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64 };

struct psd_block {
    struct psd_block *next;
};

void psdlab_prefer_huge_pages(void *array, size_t bytes) {
#ifdef MADV_HUGEPAGE
    enum { HUGE_PAGE = 2 << 20 };
    size_t before = -(uintptr_t)array % HUGE_PAGE;
    if (array && bytes >= 2 * HUGE_PAGE)
        madvise((char *)array + before, (bytes - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)array;
    (void)bytes;
#endif
}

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
    psdlab_prefer_huge_pages(block, bytes);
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
