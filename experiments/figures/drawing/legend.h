/* A legend in columns, outside the panels so that it covers nothing. */
#pragma once

#include "figures/drawing/frame.h"
#include "figures/plot.h"

/* False if the panels have no series in common, so that each is better off with its own. */
bool legend_is_shared(const Plot *plot);

/* Draws the legend of `count` panels from `first`, centred from the box's top. Returns its
 * height. */
double legend_draw(Page *page, const Plot *plot, guint first, guint count, Box box);
