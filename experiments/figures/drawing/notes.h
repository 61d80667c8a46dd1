/* The sentences under a plot that tell what it does not show. */
#pragma once

#include "figures/plot.h"

/* An array of char *, which is empty if nothing is amiss. */
GPtrArray *notes_on_plot(const Plot *plot);
