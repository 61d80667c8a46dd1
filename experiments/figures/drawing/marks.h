/* How each kind of trace looks, in a panel and in a legend. */
#pragma once

#include "figures/drawing/axes.h"
#include "figures/drawing/canvas.h"

/* Appends the command that plots the panel's traces. Their points start at `first_row` of the
 * CSV; returns the row after them. */
guint marks_plot(GString *script, const FigureSpec *spec, const Panel *panel, const Axes *axes,
                 guint first_row);

/* Appends the commands that draw a sample of the trace in `box`. Its line goes to `elements`, as a
 * part of a plot command. */
void marks_sample(GString *script, GString *elements, const Trace *trace, Box box);
void marks_published_sample(GString *script, Box box);
