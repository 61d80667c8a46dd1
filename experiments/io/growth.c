#include "io/growth.h"

#include "common/memory.h"

#include <string.h>

bool array_resize(void *address, size_t count, size_t item_size, const char *name, GError **error) {
    double bytes = (double)count * (double)item_size;
    void *array = NULL;
    memcpy(&array, address, sizeof array);
    array = bytes < memory_installed() ? g_try_realloc_n(array, MAX(count, 1), item_size) : NULL;
    if (!array)
        return fail_work(error, "%s: not enough memory: it takes %.0f MB or more", name,
                         bytes / 1e6);
    memcpy(address, &array, sizeof array);
    return true;
}
