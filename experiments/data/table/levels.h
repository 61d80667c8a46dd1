/* The distinct values of a column of classes or categories. A value is its text. */
#pragma once

#include "data/options.h"
#include "preprocess/levels.h"

typedef struct Words Words;

/* Sets `names` to the column's values, in order of appearance. `notes` may be NULL. */
bool levels_choose(const Words *words, const ReadOptions *options, GPtrArray *names, Dataset *notes,
                   GError **error);

/* Sets each word's value to its level, or to NaN if it is missing. One that is unknown is added if
 * the options say `extend`, and else has the value NO_CLASS. Refuses too many categories. */
bool levels_resolve(LevelIndex *index, const Words *words, const ReadOptions *options,
                    GError **error);
