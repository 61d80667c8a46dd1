#include "data/growth.h"

#include "common/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Filling small pages one fault at a time takes a fifth of the time to read a table. Unlike
 * psdlab_prefer_huge_pages(), this advises all of the block's mapping, which can then still grow
 * without a copy. */
static void prefer_huge_pages(void *array) {
    enum { LEAST_BYTES = 4 << 20 };
    size_t bytes = malloc_usable_size(array);
    if (bytes < LEAST_BYTES)
        return;
    size_t before = (uintptr_t)array % (size_t)getpagesize();
    madvise((char *)array - before, before + bytes, MADV_HUGEPAGE);
}

bool array_resize(void *address, size_t count, size_t item_size, const char *name, GError **error) {
    double bytes = (double)count * (double)item_size;
    void *array = NULL;
    memcpy(&array, address, sizeof array);
    array = bytes < memory_installed() ? g_try_realloc_n(array, MAX(count, 1), item_size) : NULL;
    if (!array)
        return fail_work(error, "%s: not enough memory: it takes %.0f MB or more", name,
                         bytes / 1e6);
    prefer_huge_pages(array);
    memcpy(address, &array, sizeof array);
    return true;
}
