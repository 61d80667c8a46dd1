/* What a [figure NAME] section asks for. docs/figures.md describes the keys. */
#pragma once

#include "store/database.h"

typedef enum { FIGURE_LINES, FIGURE_CURVES, FIGURE_BARS, FIGURE_SHAPES } FigureType;

typedef struct {
    const char *label; /* NULL for the default */
    bool log;
    double low, high; /* NaN where the data decide */
} AxisSpec;

/* A key that was not given is "" or an empty list. */
typedef struct {
    char *experiment, *name;
    FigureType type;
    const char *x, *colour, *title;
    GStrv y, series, panel, only, dots, outlines;
    AxisSpec x_axis, y_axis;
    bool percent, legend, intervals, published;
    GHashTable *keys; /* owns the plain strings above */
} FigureSpec;

/* The FigureSpecs of the experiment's latest run, in the config's order. */
GPtrArray *figure_specs_read(Database *database, const char *experiment, GError **error);
