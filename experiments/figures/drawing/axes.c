#include "figures/drawing/axes.h"

#include <math.h>

/* Keeps sums and margins clear of overflow, here and in gnuplot. */
static const double LARGEST = 1e300;

static void include(Axis *axis, double value) {
    if (isfinite(value) && (!axis->log || value > 0)) {
        axis->low = fmin(axis->low, fmin(value, LARGEST));
        axis->high = fmax(axis->high, fmax(value, -LARGEST));
    }
}

static bool is_unset(const Axis *axis) {
    return axis->low > axis->high;
}

/* Lengths along the axis are differences of this. */
static double position(const Axis *axis, double value) {
    return axis->log ? log10(value) : value;
}

double axis_fraction(const Axis *axis, double value) {
    double low = position(axis, axis->low);
    return (position(axis, value) - low) / (position(axis, axis->high) - low);
}

static double value_at(const Axis *axis, double place) {
    return axis->log ? CLAMP(pow(10, place), 1 / LARGEST, LARGEST)
                     : CLAMP(place, -LARGEST, LARGEST);
}

/* Adds margins, and then takes the limits that the config gives. */
static void settle(Axis *axis, const AxisSpec *spec, double margin) {
    if (is_unset(axis))
        axis->low = axis->high = 1;
    double low = position(axis, isnan(spec->low) ? axis->low : spec->low);
    double high = position(axis, isnan(spec->high) ? axis->high : spec->high);
    if (isnan(spec->high))
        high = fmax(low, high);
    else if (isnan(spec->low))
        low = fmin(low, high);
    double room = margin * (high - low);
    bool flat = fabs(high - low) <= 1e-9 * (axis->log ? 1 : fabs(high));
    if (flat)
        room = axis->log || high == 0 ? 0.5 : 0.1 * fabs(high);
    bool both_given = !isnan(spec->low) && !isnan(spec->high);
    bool free_low = isnan(spec->low) || (flat && both_given);
    axis->low = free_low ? value_at(axis, low - room) : spec->low;
    axis->high = isnan(spec->high) ? value_at(axis, high + room) : spec->high;
}

/* Whether a reference line is near enough to the measured values to be worth the room. */
static bool is_near(const Axis *measured, double value) {
    if (is_unset(measured))
        return true;
    double slack = fmax(measured->high - measured->low, fabs(measured->high) / 2);
    return measured->log ? value >= measured->low / 10 && value <= measured->high * 10
                         : value >= measured->low - slack && value <= measured->high + slack;
}

typedef enum { MEANS, INTERVALS, REFERENCES } Pass;

/* An interval from a few repeats may be many times as long as all the differences between means,
 * so a band is cut at some distance from them. A bar's error bar is whole. */
static void include_interval(Axis *axis, const Axis *means, const Point *point, bool whole) {
    const double share = 0.15;
    double low = position(means, means->low), high = position(means, means->high);
    double reach = whole || low == high ? INFINITY : share * (high - low);
    if (point->high > point->y)
        include(axis, fmin(point->high, value_at(means, high + reach)));
    /* On a log axis an interval that nearly reaches zero would take up most of the room. */
    if (point->low < point->y && (!axis->log || point->low > point->y / 10))
        include(axis, fmax(point->low, value_at(means, low - reach)));
}

static void include_point(Axes *axes, const Axis *before, const Trace *trace, const Point *point,
                          Pass pass) {
    if (pass == MEANS) {
        include(&axes->x, point->x);
        include(&axes->y, point->y);
        include(&axes->z, point->z);
    } else if (pass == INTERVALS) {
        include_interval(&axes->y, before, point, trace->mark == MARK_BARS);
    } else if (is_near(before, point->y)) {
        include(&axes->y, point->y);
    }
}

static void include_traces(Axes *axes, const FigureSpec *spec, const Panel *panel, Pass pass) {
    const Axis before = axes->y;
    for (guint i = 0; i < panel->traces->len; i++) {
        const Trace *trace = panel->traces->pdata[i];
        if ((trace->reference > 0) != (pass == REFERENCES))
            continue;
        for (guint j = 0; j < trace->points->len; j++) {
            const Point *ours = trace_point(trace, j);
            const Point both[] = {*ours, plot_published_point(spec, ours)};
            bool cut_off = trace->mark == MARK_LINE &&
                           (ours->x < spec->x_axis.low || ours->x > spec->x_axis.high);
            for (size_t k = 0; k < G_N_ELEMENTS(both); k++) {
                if (!plot_shows_point(spec, trace, &both[k]))
                    continue;
                axes->empty = false;
                if (!cut_off)
                    include_point(axes, &before, trace, &both[k], pass);
            }
        }
    }
}

/* Widens each axis about its middle to the length of the longest. */
static void equalise(Axes *axes) {
    Axis *all[] = {&axes->x, &axes->y, &axes->z};
    double longest = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        longest = fmax(longest, all[i]->high - all[i]->low);
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        double middle = (all[i]->low + all[i]->high) / 2;
        include(all[i], middle - longest / 2);
        include(all[i], middle + longest / 2);
    }
}

Axes axes_of_panel(const FigureSpec *spec, const Panel *panel) {
    const double x_margin = 0.03, y_margin = 0.05;
    Axes axes = {.x = {INFINITY, -INFINITY, spec->x_axis.log},
                 .y = {INFINITY, -INFINITY, spec->y_axis.log},
                 .z = {INFINITY, -INFINITY, false},
                 .empty = true};
    include_traces(&axes, spec, panel, MEANS);
    if (spec->intervals)
        include_traces(&axes, spec, panel, INTERVALS);
    include_traces(&axes, spec, panel, REFERENCES);
    axes.spatial = !is_unset(&axes.z);

    AxisSpec x = spec->x_axis, y = spec->y_axis;
    if (spec->type == FIGURE_SHAPES)
        equalise(&axes);
    /* A cube is drawn as a cube, so any other ranges would distort it. */
    if (axes.spatial)
        x.low = x.high = y.low = y.high = NAN;
    if (spec->type == FIGURE_BARS) {
        x.low = 0.5;
        x.high = MAX(panel->categories->len, 1) + 0.5;
        /* A bar's length counts from zero; on a log axis the shortest must still show. */
        include(&axes.y, y.log ? axes.y.low / 2 : 0);
        if (isnan(y.low) && axes.y.low == 0)
            y.low = 0;
    }
    /* In space, a wide margin keeps the ticks of two axes from meeting at a corner. */
    double margin = axes.spatial ? 2 * y_margin : y_margin;
    settle(&axes.x, &x, spec->type == FIGURE_SHAPES ? margin : x_margin);
    settle(&axes.y, &y, margin);
    settle(&axes.z, &(AxisSpec){.low = NAN, .high = NAN}, margin);
    return axes;
}
