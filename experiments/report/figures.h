/* Draws an experiment's [figure] sections from the database alone. */
#pragma once

#include "store/database.h"

/* For each figure of the experiment's latest run, writes FOLDER/EXPERIMENT-FIGURE.svg, .png and
 * .pdf, with the .csv and .gp that make them. A figure that is already up to date is left alone.
 * Adds each figure's path, without extension, to `drawn` (of char *, which it must free). */
bool figures_draw(Database *database, const char *experiment, const char *folder, GPtrArray *drawn,
                  GError **error);
