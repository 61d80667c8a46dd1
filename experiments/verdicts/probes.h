/* Finds out what a query does with the loaded repeat, by running it on other values. Its text is
 * never read. Each function leaves the true values in place. */
#pragma once

#include "verdicts/excerpt.h"

/* The most numbers that it gives when all values are the same. */
guint probe_most_numbers(Excerpt *excerpt);

/* Whether the cell's trial has a part in the numbers. */
bool probe_counts_trial(Excerpt *excerpt, const StoredCell *cell);

/* Whether a cell that is not loaded would change the numbers. It is left hidden. */
bool probe_reads_cell(Excerpt *excerpt, const StoredCell *cell, const GPtrArray *loaded);

/* Widens the range to all the numbers that it gives when one of the cells has extreme values. */
void probe_range(Excerpt *excerpt, const GPtrArray *cells, double *low, double *high);
