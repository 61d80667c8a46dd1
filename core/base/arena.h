/* The memory of one call: take every array, check once, free once. */
#pragma once

#include "base/status.h"

typedef struct {
    struct psd_block *blocks;
    bool exhausted;
} psd_arena;

/* rows × cols zeroed items on a cache line boundary, or NULL. */
void *psd_take_items(psd_arena *arena, size_t rows, size_t cols, size_t item_size);

#define psd_take(arena, type, count) ((type *)psd_take_items(arena, count, 1, sizeof(type)))

/* A copy of `value`, or NULL if the arena has run out, now or before. */
void *psd_take_copy(psd_arena *arena, const void *value, size_t size);

static inline psdlab_status psd_arena_status(const psd_arena *arena) {
    return arena->exhausted ? psd_fail(PSDLAB_NO_MEMORY, "out of memory") : PSDLAB_OK;
}

void psd_arena_free(psd_arena *arena);

/* Declares an arena that is freed when it goes out of scope. */
#define PSD_ARENA(name) __attribute__((cleanup(psd_arena_free))) psd_arena name = {0}
