/* A plot's numbers as a table for people to read, ours beside the published. */
#pragma once

#include "common/text_table.h"
#include "figures/plot.h"

/* Long curves and shapes give evenly spaced points, with their first and last, so that the table
 * has about `rows` rows. G_MAXUINT gives every point. */
TextTable *plot_table(const Plot *plot, guint rows);
