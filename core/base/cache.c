#include "base/cache.h"

enum { MOST_NUMBERS = 40 << 20, NUMBERS_PER_ITEM = 256 };

struct Cache {
    GHashTable *items;
    size_t numbers, trims;
};

typedef struct {
    Cache *cache;
    void *value;
    GDestroyNotify free_value;
    size_t numbers;
    size_t used_at; /* the count of trims */
} Item;

static void item_free(void *pointer) {
    Item *item = pointer;
    item->cache->numbers -= item->numbers;
    item->free_value(item->value);
    g_free(item);
}

Cache *cache_new(void) {
    Cache *cache = g_new0(Cache, 1);
    cache->items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, item_free);
    return cache;
}

void cache_free(Cache *cache) {
    g_hash_table_unref(cache->items);
    g_free(cache);
}

void *cache_find(Cache *cache, const char *key) {
    Item *item = g_hash_table_lookup(cache->items, key);
    if (!item)
        return NULL;
    item->used_at = cache->trims;
    return item->value;
}

void *cache_keep(Cache *cache, const char *key, void *value, GDestroyNotify free_value,
                 size_t numbers) {
    Item item = {cache, value, free_value, numbers + NUMBERS_PER_ITEM, cache->trims};
    g_hash_table_insert(cache->items, g_strdup(key), g_memdup2(&item, sizeof item));
    cache->numbers += item.numbers;
    return value;
}

static gboolean is_idle(G_GNUC_UNUSED void *key, void *item, void *cache) {
    return ((const Item *)item)->used_at != ((const Cache *)cache)->trims;
}

static gboolean is_idle_and_passing(void *key, void *item, void *cache) {
    return is_idle(key, item, cache) && !g_str_has_prefix(key, CACHE_LASTING);
}

/* Values that were not used since the last trim are dropped first, the lasting ones among them
 * last. If that is not enough, all are dropped. */
void cache_trim(Cache *cache) {
    if (cache->numbers > MOST_NUMBERS) {
        g_hash_table_foreach_remove(cache->items, is_idle_and_passing, cache);
        if (cache->numbers > MOST_NUMBERS / 4 * 3)
            g_hash_table_foreach_remove(cache->items, is_idle, cache);
        if (cache->numbers > MOST_NUMBERS)
            g_hash_table_remove_all(cache->items);
    }
    cache->trims++;
}
