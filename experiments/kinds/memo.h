/* A worker's memory of what its trials prepared: folds, kernels, principal directions. Each is a
 * pure function of its key, so no result depends on what ran before. */
#pragma once

#include "kinds/kind.h"

/* Names the trial's data: every key of its problem that shapes the rows, the seed, and `repeat`,
 * which is 0 if all repeats have the same. Keys of what is made from that data begin with it. */
char *memo_key(const Trial *trial, size_t repeat);
/* `key`, and then the settings but for the names in `left_out`, which is like "a|b". */
char *memo_subkey(const char *key, const Settings *settings, const char *left_out);

/* NULL if it is not there. */
void *memo_find(const char *key);

/* Takes over the value and returns it. It lives until the next memo_trim(). */
void *memo_keep(const char *key, void *value, GDestroyNotify free_value, size_t numbers);

/* Forgets some or all of it, if it has grown large. */
void memo_trim(void);
