/* A database in memory with one repeat of some settings, on which a claim's query runs. The query
 * can see nothing else, and the values can be replaced to find out what it does with them. */
#pragma once

#include "store/cells.h"

typedef struct Excerpt Excerpt;

/* It has no trials yet. The query is bound to the experiment and the data set. */
Excerpt *excerpt_new(Database *source, const char *experiment, const char *dataset, const char *sql,
                     GError **error);
void excerpt_free(Excerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Excerpt, excerpt_free)

/* Shows that repeat of the cells (of StoredCell), with its true values, and nothing else. */
void excerpt_load(Excerpt *excerpt, const GPtrArray *cells, size_t repeat);

/* Adds a cell that is not loaded, with a copy of the trial of one that is. */
void excerpt_add_copy(Excerpt *excerpt, const StoredCell *cell, const StoredCell *loaded);

/* Every value of the cell, or with NULL of all cells, becomes this number. NaN makes it NULL. */
void excerpt_replace(Excerpt *excerpt, const StoredCell *cell, double value);
void excerpt_restore(Excerpt *excerpt, const StoredCell *cell);
void excerpt_set_hidden(Excerpt *excerpt, const StoredCell *cell, bool is_hidden);

/* Until the next load, the score on that fold (from 1) stands for the mean over the folds. */
void excerpt_show_fold(Excerpt *excerpt, size_t fold);

/* Of double: the query's rows that are numbers, in rising order. `others` counts the rest, and may
 * be NULL. */
GArray *excerpt_numbers(Excerpt *excerpt, guint *others);

/* Whether all the calls so far have worked. */
bool excerpt_check(Excerpt *excerpt, GError **error);
