#include "base/arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64 };

struct psd_block {
    struct psd_block *next;
    size_t bytes;
};

/* Signed, since an object may be freed by another thread than made it. */
static _Thread_local ptrdiff_t bytes_held, most_bytes_held;

size_t psdlab_peak_memory(void) {
    size_t peak = (size_t)most_bytes_held;
    bytes_held = most_bytes_held = 0;
    return peak;
}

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
                     __builtin_add_overflow(bytes, 2 * CACHE_LINE, &bytes);
    struct psd_block *block = overflows ? NULL : calloc(1, bytes);
    if (!block) {
        arena->exhausted = true;
        return NULL;
    }
    psdlab_prefer_huge_pages(block, bytes);
    *block = (struct psd_block){arena->blocks, bytes};
    bytes_held += (ptrdiff_t)bytes;
    most_bytes_held = bytes_held > most_bytes_held ? bytes_held : most_bytes_held;
    arena->blocks = block;
    char *free_space = (char *)(block + 1);
    return free_space + -(uintptr_t)free_space % CACHE_LINE;
}

void *psd_take_copy(psd_arena *arena, const void *value, size_t size) {
    void *copy = psd_take_items(arena, 1, 1, size);
    return copy && !arena->exhausted ? memcpy(copy, value, size) : NULL;
}

void psd_arena_free(psd_arena *arena) {
    while (arena->blocks) {
        struct psd_block *next = arena->blocks->next;
        bytes_held -= (ptrdiff_t)arena->blocks->bytes;
        free(arena->blocks);
        arena->blocks = next;
    }
}
