/* Round numbers to mark along an axis. */
#pragma once

#include "figures/drawing/axes.h"

typedef struct {
    double value;
    char label[48]; /* in gnuplot's enhanced text; "" for a minor tick */
} Tick;

/* An array of Tick, of which about `most` at most have a label. */
GArray *ticks_of_axis(const Axis *axis, int most);
