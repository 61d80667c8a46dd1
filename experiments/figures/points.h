/* Reads the numbers of a figure. database_check() tells whether they are complete. */
#pragma once

#include "store/published.h"

/* A number that is absent is NaN. */
typedef struct {
    double x, y, z;
    double low, high; /* the 95% confidence interval of y */
    int n;            /* the repeats behind it */
    const StoredCell *cell;
    const Published *published; /* what the paper has for it, or NULL */
} Point;

/* The mean of a metric in each cell that has it: a table from cell id (int64_t *) to Point. */
GHashTable *points_read_means(Database *database, const char *experiment, const char *metric);

/* Appends the mean of the curves of the cell's successful repeats, against steps or seconds. */
void points_read_curve(Database *database, const StoredCell *cell, const char *metric,
                       bool against_seconds, GArray *points);

/* Appends the shape's points in the cell's first repeat. */
void points_read_shape(Database *database, const StoredCell *cell, const char *shape,
                       GArray *points);

/* The experiment's shapes that are named "SHAPE: LABEL", in natural order, as interned strings. */
GPtrArray *points_labelled_shapes(Database *database, const char *experiment, const char *shape);
