#include "base/growth.h"

#include "base/memory.h"

#include <string.h>

static bool fail_memory(const char *name, double bytes, GError **error) {
    g_set_error(error, PSDLAB_MEMORY_ERROR, ERROR_WORK,
                "%s: not enough memory: it takes %.0f MB or more", name, bytes / 1e6);
    return false;
}

void *array_new(size_t count, size_t item_size, GError **error) {
    double bytes = (double)count * (double)item_size;
    void *array = bytes < memory_installed() ? g_try_malloc0_n(MAX(count, 1), item_size) : NULL;
    if (array)
        psdlab_prefer_huge_pages(array, count * item_size);
    else
        fail_memory("an array", bytes, error);
    return array;
}

bool array_resize(void *address, size_t count, size_t item_size, const char *name, GError **error) {
    double bytes = (double)count * (double)item_size;
    void *array = NULL;
    memcpy(&array, address, sizeof array);
    array = bytes < memory_installed() ? g_try_realloc_n(array, MAX(count, 1), item_size) : NULL;
    if (!array)
        return fail_memory(name, bytes, error);
    memcpy(address, &array, sizeof array);
    return true;
}
