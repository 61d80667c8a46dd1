/* Draws an experiment's [figure] sections from the database alone. */
#pragma once

#include "figures/drawing/canvas.h"
#include "figures/folder/outputs.h"
#include "figures/plot.h"

/* Brings the five files of figures/STEM up to date, and tells the picture's size in points. */
bool figure_draw(Outputs *outputs, const Plot *plot, const char *stem, Box *size, GError **error);

/* For each figure of the experiments' runs in view, writes figures/EXPERIMENT-FIGURE.svg, .png and
 * .pdf, with the .csv and .gp that make them, unless they are up to date. Then deletes what is left
 * of other runs. Adds each figure's path, without extension, to `drawn`, which must free it. */
bool figures_draw(Database *database, const GPtrArray *experiments, Outputs *outputs,
                  GPtrArray *drawn, GError **error);
