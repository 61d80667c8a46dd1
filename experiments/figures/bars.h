/* Places bars side by side in a group for each value of x. */
#pragma once

#include "figures/plot.h"

/* Sets the panel's categories and bar width, and the x of each bar. `cells` are the panel's. */
void bars_arrange(const FigureSpec *spec, const GPtrArray *cells, Panel *panel);
