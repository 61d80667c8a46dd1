/* Arrays that grow with the data. Running out of memory is an error here, where GLib aborts. */
#pragma once

#include "base/error.h"

/* Zeros for g_free(), or NULL. */
void *array_new(size_t count, size_t item_size, GError **error);

/* Sets the pointer to such an array, and is false if that fails. */
#define ALLOCATE(pointer, count, error)                                                            \
    (((pointer) = array_new(count, sizeof *(pointer), error)) != NULL)

/* Resizes the array that `address` points to. On failure it is unchanged, and the message starts
 * with the file's `name`. */
bool array_resize(void *address, size_t count, size_t item_size, const char *name, GError **error);

/* A large block grows by remapping and its spare pages stay untouched, so this costs neither
 * copies nor resident memory. */
static inline size_t grown_capacity(size_t capacity) {
    return capacity + capacity / 4 + 16;
}
