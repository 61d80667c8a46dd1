/* The ranges of a panel's axes. */
#pragma once

#include "figures/plot.h"

typedef struct {
    double low, high;
    bool log;
} Axis;

typedef struct {
    Axis x, y, z;
    bool spatial; /* whether there is a z */
    bool empty;   /* whether there is no point to show */
} Axes;

Axes axes_of_panel(const FigureSpec *spec, const Panel *panel);

/* Where the value is drawn: 0 at the low end of the axis, and 1 at the high end. */
double axis_fraction(const Axis *axis, double value);
