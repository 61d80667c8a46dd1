/* Finds a class or a category by its text. Spellings are "alike" if they differ only in letter
 * case, a final full stop, or how a number is written. */
#pragma once

#include "preprocess/rows.h"

/* Equal for spellings that are alike. */
char *alike_key(const char *text);

/* Equal for the same text in any Unicode form. */
char *exact_key(const char *text);

typedef struct {
    GPtrArray *names;
    const char *spellings;
    GHashTable *exact, *alike; /* to the level + 1, or to 0 if several are alike */
} LevelIndex;

/* Shares `names`. `spellings` is the option of that name, or NULL. */
LevelIndex *level_index_new(GPtrArray *names, const char *spellings);
void level_index_free(LevelIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LevelIndex, level_index_free)

/* Returns the new level. */
uint32_t level_index_add(LevelIndex *index, const char *name);

/* The level that is spelt so, or NO_CLASS. */
uint32_t level_index_exact(const LevelIndex *index, const char *name);

/* That one or, failing that, the only one that is alike. */
uint32_t level_index_find(const LevelIndex *index, const char *name);
