#include "kinds/memo.h"

#include "base/text.h"

enum { MOST_NUMBERS = 40 << 20, NUMBERS_PER_ENTRY = 256 };

typedef struct {
    void *value;
    GDestroyNotify free_value;
    size_t numbers;
    size_t used_at; /* the count of trims */
} Entry;

static GHashTable *entries;
static size_t numbers_held, trims;

char *memo_subkey(const char *key, const Settings *settings, const char *left_out) {
    GString *longer = g_string_new(key);
    for (size_t i = 0; i < settings->count; i++) {
        const Value *value = settings->values[i];
        if (!words_include(left_out, value->param->name))
            g_string_append_printf(longer, "\n%s=%s", value->param->name, value->text);
    }
    return g_string_free(longer, false);
}

char *memo_key(const Trial *trial, size_t repeat) {
    g_autofree char *source = g_strdup_printf("%zu %p %" G_GUINT64_FORMAT, repeat,
                                              (const void *)trial->dataset, trial->seed);
    return memo_subkey(source, trial->problem, trial->dataset ? "pairs|rank" : "pairs");
}

static bool serves_all_repeats(const char *key) {
    return g_str_has_prefix(key, "0 "); /* as memo_key() begins it */
}

static void entry_free(void *pointer) {
    Entry *entry = pointer;
    numbers_held -= entry->numbers;
    entry->free_value(entry->value);
    g_free(entry);
}

void *memo_find(const char *key) {
    Entry *entry = entries ? g_hash_table_lookup(entries, key) : NULL;
    if (!entry)
        return NULL;
    entry->used_at = trims;
    return entry->value;
}

void *memo_keep(const char *key, void *value, GDestroyNotify free_value, size_t numbers) {
    if (!entries)
        entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
    Entry entry = {value, free_value, numbers + NUMBERS_PER_ENTRY, trims};
    g_hash_table_insert(entries, g_strdup(key), g_memdup2(&entry, sizeof entry));
    numbers_held += entry.numbers;
    return value;
}

static gboolean is_idle(G_GNUC_UNUSED void *key, void *entry, G_GNUC_UNUSED void *data) {
    return ((const Entry *)entry)->used_at != trims;
}

static gboolean is_of_a_past_repeat(void *key, void *entry, void *data) {
    return is_idle(key, entry, data) && !serves_all_repeats(key);
}

/* Repeats run in rounds, and each round comes back for what they all share. So that goes after the
 * rest, but before what was used since the last trim. */
void memo_trim(void) {
    if (numbers_held > MOST_NUMBERS) {
        g_hash_table_foreach_remove(entries, is_of_a_past_repeat, NULL);
        if (numbers_held > MOST_NUMBERS / 4 * 3)
            g_hash_table_foreach_remove(entries, is_idle, NULL);
        if (numbers_held > MOST_NUMBERS)
            g_hash_table_remove_all(entries);
    }
    trims++;
}
