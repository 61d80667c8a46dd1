/* One panel on the page: its title, axes, ticks and axis labels. */
#pragma once

#include "figures/drawing/canvas.h"
#include "figures/plot.h"

/* A script in the making. */
typedef struct {
    GString *plots;
    GString *lettering; /* drawn last, over the whole page */
    GString *samples;   /* the lines of the legends, as elements of that last plot */
    guint next_row;     /* of the CSV */
} Page;

/* The least width in which the panel's labels fit. */
double frame_least_width(const Panel *panel);

/* Draws the panel from the top of `box`, whose height is that of the plotting area alone, after
 * `title_height` for the title. Returns the height of it all. */
double frame_draw(Page *page, const FigureSpec *spec, const Panel *panel, Box box,
                  double title_height);

double frame_title_height(const Panel *panel, double width);
