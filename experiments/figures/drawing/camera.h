/* The direction from which a panel in three dimensions is seen. */
#pragma once

#include "figures/plot.h"

/* In degrees, as gnuplot's `set view` takes them. */
typedef struct {
    int tilt, turn;
} Camera;

/* Of the views that show the three axes well, the one in which no outline is seen edge on. */
Camera camera_for_panel(const Panel *panel);
