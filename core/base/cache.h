/* What fits on the same rows have in common: scaled rows, kernels, principal directions. Each value
 * is a pure function of its key, so no result depends on what ran before. */
#pragma once

#include <glib.h>

typedef struct Cache Cache;

/* Begins the key of a value that is worth keeping longer, as all repeats of a trial use it. */
#define CACHE_LASTING "lasting "

Cache *cache_new(void);
void cache_free(Cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_free)

/* NULL if it is not there. */
void *cache_find(Cache *cache, const char *key);

/* Takes over a value of about so many doubles, and returns it. It lives until the next trim. */
void *cache_keep(Cache *cache, const char *key, void *value, GDestroyNotify free_value,
                 size_t numbers);

/* Forgets some or all of the values, if they have grown large. */
void cache_trim(Cache *cache);
