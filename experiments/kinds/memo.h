/* A worker's memory of what its trials prepared: folds, kernels, principal directions. Each is a
 * pure function of its key, so no result depends on what ran before. */
#pragma once

#include "kinds/kind.h"

/* Names the trial's data: every key of its problem that shapes the rows, the seed, and `repeat`. */
char *memo_key(const Trial *trial, size_t repeat);

/* NULL if it is not there. */
void *memo_find(const char *key);

/* Takes over the value and returns it. It lives until the next memo_trim(). */
void *memo_keep(const char *key, void *value, GDestroyNotify free_value, size_t numbers);

/* Forgets everything if it has grown large. */
void memo_trim(void);
