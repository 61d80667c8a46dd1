/* All that a figure shows, as panels of traces of points, with no thought of how it is drawn. */
#pragma once

#include "figures/points.h"
#include "figures/styles.h"

typedef enum {
    MARK_LINE,
    MARK_LEVEL, /* one point without an x, drawn across the panel */
    MARK_BARS,
    MARK_DOTS,
    MARK_OUTLINE, /* its last point repeats its first */
} Mark;

typedef struct {
    Mark mark;
    char *series;         /* "" if all the series have it in common */
    const char *quantity; /* a metric or a shape */
    const char *label;    /* of the shape "SHAPE: LABEL", or NULL */
    int reference;        /* 0 for what is measured; from 1 for the later metrics of y */
    Style style;
    GArray *points;   /* Point */
    GPtrArray *cells; /* those that it stands for, whether or not they gave a point */
} Trace;

typedef struct {
    char *title;
    GPtrArray *traces;     /* Trace */
    GPtrArray *categories; /* char *: the names of the groups of bars at x = 1, 2, ... */
    double bar_width;
} Panel;

typedef struct {
    const FigureSpec *spec;
    GPtrArray *cells;     /* the selected ones */
    GPtrArray *panels;    /* Panel; at least one */
    GPtrArray *published; /* which the points borrow */
} Plot;

/* The plot borrows the spec and the experiment's cells. */
Plot *plot_read(Database *database, const FigureSpec *spec, const GPtrArray *cells, GError **error);
void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

static inline Point *trace_point(const Trace *trace, guint index) {
    return &g_array_index(trace->points, Point, index);
}

bool plot_shows_point(const FigureSpec *spec, const Trace *trace, const Point *point);
guint plot_count_shown(const FigureSpec *spec, const Trace *trace);

/* The paper's value at the place of `point`, in the figure's units, with its error bar from low to
 * high. Its y is NaN if there is none. */
Point plot_published_point(const FigureSpec *spec, const Point *point);
bool plot_shows_published(const FigureSpec *spec, const Trace *trace);
