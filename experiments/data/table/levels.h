/* The distinct values of a column of classes or categories. A value is its text. Spellings are
 * "alike" if they differ only in letter case, a final full stop, or how a number is written. */
#pragma once

#include "data/options.h"

typedef struct Words Words;

/* Sets `names` to the column's values, in order of appearance. `notes` may be NULL. */
bool levels_choose(const Words *words, const ReadOptions *options, GPtrArray *names, Dataset *notes,
                   GError **error);

/* Finds levels by name: as they are spelt or, failing that, as the only one that is alike. */
typedef struct LevelIndex LevelIndex;

/* Shares `names`. `spellings` is the option of that name. */
LevelIndex *level_index_new(GPtrArray *names, const char *spellings);
void level_index_free(LevelIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LevelIndex, level_index_free)

/* NO_CLASS if there is none. */
uint32_t level_index_find(const LevelIndex *index, const char *name);

/* Sets each word's value to its level, or to NaN if it is missing. One that is unknown is added if
 * the options say `extend`, and else has the value NO_CLASS. */
void levels_resolve(LevelIndex *index, const Words *words, const ReadOptions *options);
