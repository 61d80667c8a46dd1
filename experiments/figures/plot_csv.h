/* A plot's numbers as CSV: a header, then a line for each point of each trace of each panel. */
#pragma once

#include "figures/plot.h"

/* The columns that gnuplot reads. They come before any text, which it might split wrongly. */
enum {
    CSV_X = 1,
    CSV_Y,
    CSV_Z,
    CSV_LOW,
    CSV_HIGH,
    CSV_PUBLISHED,
    CSV_PUBLISHED_LOW,
    CSV_PUBLISHED_HIGH
};

char *plot_csv(const Plot *plot);
