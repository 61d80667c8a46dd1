/* Splits for cross-validation. They follow the order of the rows, and keep each group together. */
#pragma once

#include "preprocess/rows.h"

/* How many groups the rows have. Without groups, each row is one. 0 if memory runs out. */
size_t group_count(const Rows *rows);

/* True if most rows are of a class that lies in one group, so that a split never shows it twice. */
bool groups_hold_whole_classes(const Rows *rows);

/* Part `index` of `parts` if it is held out, and else all the others. NULL on failure. */
Rows *rows_of_fold(const Rows *rows, size_t index, size_t parts, bool is_held_out, const char *name,
                   GError **error);
