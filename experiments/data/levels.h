/* The distinct values of a column of classes or categories. */
#pragma once

#include "data/cells.h"
#include "data/dataset.h"

/* Replaces each cell of the column by the number of its level, from 0 in order of appearance, and
 * adds the levels' names to `names`. Equal numbers are one level, and so are spellings of one word,
 * which `dataset` gets a note of. Missing cells stay NaN. */
void levels_assign(Cells *cells, size_t column, GPtrArray *names, Dataset *dataset);

/* Finds levels by name: as they are spelt or, failing that, by spelling_key(). */
typedef struct LevelIndex LevelIndex;

/* Shares `names`. */
LevelIndex *level_index_new(GPtrArray *names);
void level_index_free(LevelIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LevelIndex, level_index_free)

/* The level of each of `names`. One that is unknown is added if `extend`, and else is NO_CLASS. */
uint32_t *level_index_translate(LevelIndex *index, const GPtrArray *names, bool extend);
