#include "kinds/memo.h"

#include "common/text.h"

enum { MOST_NUMBERS = 40 << 20, NUMBERS_PER_ENTRY = 256 };

typedef struct {
    void *value;
    GDestroyNotify free_value;
} Entry;

static GHashTable *entries;
static size_t numbers_held;

char *memo_key(const Trial *trial, size_t repeat) {
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%p %" G_GUINT64_FORMAT " %zu", (const void *)trial->dataset, trial->seed,
                    repeat);
    for (size_t i = 0; i < trial->problem->count; i++) {
        const Value *value = trial->problem->values[i];
        if (!words_include(trial->dataset ? "pairs|rank" : "pairs", value->param->name))
            g_string_append_printf(key, "\n%s=%s", value->param->name, value->text);
    }
    return g_string_free(key, false);
}

static void entry_free(void *pointer) {
    Entry *entry = pointer;
    entry->free_value(entry->value);
    g_free(entry);
}

void *memo_find(const char *key) {
    const Entry *entry = entries ? g_hash_table_lookup(entries, key) : NULL;
    return entry ? entry->value : NULL;
}

void *memo_keep(const char *key, void *value, GDestroyNotify free_value, size_t numbers) {
    if (!entries)
        entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
    g_hash_table_insert(entries, g_strdup(key),
                        g_memdup2(&(Entry){value, free_value}, sizeof(Entry)));
    numbers_held += numbers + NUMBERS_PER_ENTRY;
    return value;
}

void memo_trim(void) {
    if (numbers_held > MOST_NUMBERS) {
        g_hash_table_remove_all(entries);
        numbers_held = 0;
    }
}
