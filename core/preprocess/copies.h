/* Rows whose features are equal. */
#pragma once

#include "preprocess/rows.h"

/* For each row, the first that equals it. It is for g_free(), or NULL. */
uint32_t *first_equal_rows(const Rows *rows, GError **error);

/* Sets `groups`, for g_free(), to the rows' own groups joined wherever a row is a copy of another,
 * and `copies` to how many rows are. Without copies the groups are NULL. Rows that could well be
 * equal by chance, as with a few discrete columns, are no copies. */
bool group_copies(const Rows *rows, uint32_t **groups, size_t *copies, GError **error);

/* A line that tells of the copies, or NULL if they are too few to matter. */
char *copies_note(size_t copies, size_t rows);
