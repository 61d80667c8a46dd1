#include "data/levels.h"

#include "common/text.h"
#include "data/number_set.h"

#include <math.h>
#include <string.h>

typedef struct {
    GPtrArray *names;
    NumberSet *numbers;
    guint *level_of_place;   /* by the place among those: level + 1, or 0 before it is met */
    GHashTable *word_of_key; /* spelling_key() -> the first Word that has it */
    guint *level_of_word;    /* by the word's index: level + 1, or 0 before it is met */
    size_t respellings;
    const Word *respelt, *original; /* the first of them */
} Levels;

static guint level_of_number(Levels *levels, double number) {
    guint *found = &levels->level_of_place[number_set_place(levels->numbers, number)];
    if (!*found) {
        g_ptr_array_add(levels->names, g_strdup(number_exact(number + 0.0).text)); /* not -0 */
        *found = levels->names->len;
    }
    return *found - 1;
}

/* Letter case can be the meaning of a short code in regular use: the letters a and A, or the
 * genotypes AA and Aa. */
static bool are_distinct_codes(const Word *first, const Word *second) {
    return strlen(first->text) <= 2 && strlen(second->text) <= 2 && first->count > 1 &&
           second->count > 1 && !strchr(first->text, '.') && !strchr(second->text, '.');
}

static guint level_of_word(Levels *levels, const Word *word) {
    guint *found = &levels->level_of_word[word->index];
    if (*found)
        return *found - 1;
    g_autofree char *key = spelling_key(word->text);
    const Word *alike = g_hash_table_lookup(levels->word_of_key, key);
    if (alike && !are_distinct_codes(alike, word)) {
        *found = levels->level_of_word[alike->index];
        if (!levels->respellings++) {
            levels->respelt = word;
            levels->original = alike;
        }
    } else {
        g_ptr_array_add(levels->names, g_utf8_normalize(word->text, -1, G_NORMALIZE_NFC));
        *found = levels->names->len;
        if (!alike)
            g_hash_table_insert(levels->word_of_key, g_steal_pointer(&key), (gpointer)word);
    }
    return *found - 1;
}

void levels_assign(Cells *cells, size_t column, GPtrArray *names, Dataset *dataset) {
    const GPtrArray *words = cells->tallies[column].words;
    g_auto(NumberSet) numbers = number_set_for(cells_numbers(cells, column));
    g_autofree guint *number_levels = g_new0(guint, numbers.places);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint *word_levels = g_new0(guint, words ? words->len : 1);
    Levels levels = {.names = names,
                     .numbers = &numbers,
                     .level_of_place = number_levels,
                     .word_of_key = keys,
                     .level_of_word = word_levels};
    for (size_t row = 0; row < cells->rows; row++) {
        double *cell = cell_at(cells, row, column);
        const Word *word = cell_word(cells, row, column);
        if (word)
            *cell = level_of_word(&levels, word);
        else if (!isnan(*cell))
            *cell = level_of_number(&levels, *cell);
    }
    if (levels.respellings)
        dataset_note(dataset, "%s: '%s' (line %zu) is read as '%s'%s",
                     column_title(cells->schema, column).text, excerpt(levels.respelt->text).text,
                     levels.respelt->line, excerpt(levels.original->text).text,
                     levels.respellings > 1 ? ", and other such spellings likewise" : "");
}

struct LevelIndex {
    GPtrArray *names;
    GHashTable *exact, *alike; /* -> level + 1 */
};

static void index_level(LevelIndex *index, guint level) {
    char *name = index->names->pdata[level];
    g_autofree char *key = spelling_key(name);
    g_hash_table_insert(index->exact, name, GUINT_TO_POINTER(level + 1));
    if (!g_hash_table_contains(index->alike, key))
        g_hash_table_insert(index->alike, g_steal_pointer(&key), GUINT_TO_POINTER(level + 1));
}

LevelIndex *level_index_new(GPtrArray *names) {
    LevelIndex *index = g_new(LevelIndex, 1);
    *index = (LevelIndex){g_ptr_array_ref(names), g_hash_table_new(g_str_hash, g_str_equal),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (guint level = 0; level < names->len; level++)
        index_level(index, level);
    return index;
}

void level_index_free(LevelIndex *index) {
    if (!index)
        return;
    g_hash_table_unref(index->exact);
    g_hash_table_unref(index->alike);
    g_ptr_array_unref(index->names);
    g_free(index);
}

uint32_t *level_index_translate(LevelIndex *index, const GPtrArray *names, bool extend) {
    uint32_t *levels = g_new(uint32_t, names->len);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *key = spelling_key(names->pdata[i]);
        guint found = GPOINTER_TO_UINT(g_hash_table_lookup(index->exact, names->pdata[i]));
        if (!found)
            found = GPOINTER_TO_UINT(g_hash_table_lookup(index->alike, key));
        if (!found && extend) {
            g_ptr_array_add(index->names, g_strdup(names->pdata[i]));
            found = index->names->len;
            index_level(index, found - 1);
        }
        levels[i] = found ? found - 1 : NO_CLASS;
    }
    return levels;
}
