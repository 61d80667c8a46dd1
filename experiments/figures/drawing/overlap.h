/* Finds the curves of a panel that hide one another. */
#pragma once

#include "figures/plot.h"

/* Groups (GPtrArray of Trace) of two or more measured curves. In each, every curve is within a
 * line's width of the first for nearly all of its visible length. */
GPtrArray *overlapping_traces(const FigureSpec *spec, const Panel *panel);
