#include "kinds/memo.h"

#include "common/text.h"

enum { MOST_NUMBERS = 40 << 20, NUMBERS_PER_ENTRY = 256 };

typedef struct {
    void *value;
    GDestroyNotify free_value;
    size_t numbers;
} Entry;

static GHashTable *entries;
static size_t numbers_held;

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

static void entry_free(void *pointer) {
    Entry *entry = pointer;
    numbers_held -= entry->numbers;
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
    Entry entry = {value, free_value, numbers + NUMBERS_PER_ENTRY};
    g_hash_table_insert(entries, g_strdup(key), g_memdup2(&entry, sizeof entry));
    numbers_held += entry.numbers;
    return value;
}

static gboolean is_for_one_repeat(void *key, G_GNUC_UNUSED void *entry, G_GNUC_UNUSED void *data) {
    return !g_str_has_prefix(key, "0 ");
}

/* Repeats run in rounds, and each round comes back for what they all share. */
void memo_trim(void) {
    if (numbers_held <= MOST_NUMBERS)
        return;
    g_hash_table_foreach_remove(entries, is_for_one_repeat, NULL);
    if (numbers_held > MOST_NUMBERS / 4 * 3)
        g_hash_table_remove_all(entries);
}
