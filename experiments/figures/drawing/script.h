/* The gnuplot script of a plot: the page, and what goes where on it. */
#pragma once

#include "figures/drawing/canvas.h"
#include "figures/plot.h"

/* The script reads STEM.csv and writes STEM.svg, .png and .pdf. If the variable `piped` names
 * one of these formats, it writes that one to stdout instead. `stem` has no quotes. */
char *script_of_plot(const Plot *plot, const char *stem, Box *size);

/* Whether psdlab wrote this script for the files of that stem. */
bool script_draws(const char *script, const char *stem);
