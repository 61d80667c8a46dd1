/* Keeps a figure's five files up to date. */
#pragma once

#include "base/error.h"

/* Whether all five files are there, and are made of this CSV and script. */
bool gnuplot_is_current(const char *folder, const char *stem, const char *csv, const char *script);

/* Writes FOLDER/STEM.csv and .gp, and the .svg, .png and .pdf that gnuplot makes of them.
 * A picture that exists is whole, and matches the CSV and script. */
bool gnuplot_draw(const char *folder, const char *stem, const char *csv, const char *script,
                  GError **error);
