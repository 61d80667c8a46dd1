#include "preprocess/levels.h"

#include "base/text.h"
#include "text/decimal.h"
#include "text/field.h"

#include <float.h>
#include <string.h>

/* A double cannot tell long serial numbers apart. */
char *alike_key(const char *text) {
    g_autofree char *key = spelling_key(text);
    const char *digits = key + strspn(key, "+0");
    double number = 0;
    if (strspn(digits, "-0123456789") > DBL_DIG && !strpbrk(digits, "e,."))
        return g_strdup(digits);
    return g_strdup(decimal_parse(key, &number, &(char){0}) ? number_exact(number + 0.0).text
                                                            : key);
}

/* An accent may be stored within its letter or after it, and is the same text. */
char *exact_key(const char *text) {
    return g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
}

static GHashTable *table_by_key(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void index_level(LevelIndex *index, guint level) {
    const char *name = index->names->pdata[level];
    g_autofree char *key = alike_key(name);
    bool is_first = !g_hash_table_contains(index->alike, key);
    g_hash_table_insert(index->exact, exact_key(name), GUINT_TO_POINTER(level + 1));
    if (is_first ? !g_str_equal(index->spellings, "exact") : !g_str_equal(index->spellings, "join"))
        g_hash_table_insert(index->alike, g_steal_pointer(&key),
                            GUINT_TO_POINTER(is_first ? level + 1 : 0));
}

LevelIndex *level_index_new(GPtrArray *names, const char *spellings) {
    LevelIndex index = {g_ptr_array_ref(names), spellings ?: "auto", table_by_key(),
                        table_by_key()};
    for (guint level = 0; level < names->len; level++)
        index_level(&index, level);
    return g_memdup2(&index, sizeof index);
}

void level_index_free(LevelIndex *index) {
    if (!index)
        return;
    g_hash_table_unref(index->exact);
    g_hash_table_unref(index->alike);
    g_ptr_array_unref(index->names);
    g_free(index);
}

static uint32_t look_up(GHashTable *levels, char *(*key_of)(const char *), const char *name) {
    g_autofree char *key = key_of(name);
    return GPOINTER_TO_UINT(g_hash_table_lookup(levels, key)) - 1;
}

uint32_t level_index_add(LevelIndex *index, const char *name) {
    g_ptr_array_add(index->names, g_strdup(name));
    index_level(index, index->names->len - 1);
    return index->names->len - 1;
}

uint32_t level_index_exact(const LevelIndex *index, const char *name) {
    return look_up(index->exact, exact_key, name);
}

uint32_t level_index_find(const LevelIndex *index, const char *name) {
    uint32_t level = look_up(index->exact, exact_key, name);
    if (level == NO_CLASS)
        level = look_up(index->alike, alike_key, name);
    /* Models of format 1 have long numbers as doubles. */
    double number = 0;
    if (level == NO_CLASS && decimal_parse(name, &number, &(char){0}) && fabs(number) >= 1e15 &&
        g_str_equal(index->spellings, "join"))
        level = look_up(index->exact, exact_key, number_exact(number).text);
    return level;
}
