/* Sorts a figure's cells into panels and series, and names them. */
#pragma once

#include "figures/figure_spec.h"
#include "store/cells.h"

typedef struct {
    char *name;
    GPtrArray *cells; /* borrowed, never empty */
} Group;

/* Within a panel, the cells of a series differ in x alone. */
typedef struct {
    GPtrArray *panels;      /* Group; a cell is in all the panels of a key that it lacks */
    GPtrArray *series;      /* Group; each cell is in one */
    GPtrArray *series_keys; /* char * */
    bool across_methods;    /* whether a series may have cells of several methods */
} Grouping;

Grouping *grouping_new(const FigureSpec *spec, const GPtrArray *cells);
void grouping_free(Grouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grouping, grouping_free)

/* The value that places the cell along the x axis, or NULL if none does. */
const CellValue *grouping_x_value(const FigureSpec *spec, const StoredCell *cell);

/* The cell's value of a series key, or NULL: one that places it along x parts no series. */
const char *grouping_series_text(const FigureSpec *spec, const StoredCell *cell, const char *key);
