/* Draws an experiment's [figure] sections from the database alone. */
#pragma once

#include "report/canvas.h"
#include "report/plot.h"

/* The name, with %XX for each byte that is not safe in a file name or a script, and cut if long. */
char *figures_file_name(const char *name);

/* The name of a figure's files, without extension. */
char *figure_stem(Database *database, const FigureSpec *spec);

/* Brings FOLDER/STEM's five files up to date, and tells the picture's size in points. */
bool figure_draw(Database *database, const Plot *plot, const char *folder, const char *stem,
                 Box *size, GError **error);

/* For each figure of the experiment's latest run, writes FOLDER/EXPERIMENT-FIGURE.svg, .png and
 * .pdf, with the .csv and .gp that make them. A figure that is already up to date is left alone.
 * Adds each figure's path, without extension, to `drawn` (of char *, which it must free). */
bool figures_draw(Database *database, const char *experiment, const char *folder, GPtrArray *drawn,
                  GError **error);
