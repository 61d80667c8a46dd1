/* Arrays whose size a file decides: running out of memory is then an error, not an abort. */
#pragma once

#include "common/error.h"

/* Resizes the array that `address` points to. On failure it is unchanged, and the message starts
 * with the file's `name`. */
bool array_resize(void *address, size_t count, size_t item_size, const char *name, GError **error);

/* A large block grows by remapping and its spare pages stay untouched, so this costs neither
 * copies nor resident memory. */
static inline size_t grown_capacity(size_t capacity) {
    return capacity + capacity / 4 + 16;
}
