#include "figures/drawing/overlap.h"

#include "figures/drawing/axes.h"

#include <math.h>

/* Lengths are fractions of the panel's sides. A line is about a hundredth of its height wide. */
static const double LINE_WIDTH = 0.01, HIDDEN_FRACTION = 0.9;

typedef struct {
    double x, y;
} Position;

typedef struct {
    Position from, to;
} Segment;

typedef struct {
    const Trace *trace;
    GArray *segments; /* Segment */
    GArray *samples;  /* Position: evenly spaced along what is within the panel */
} Curve;

static void curve_free(void *pointer) {
    Curve *curve = pointer;
    g_array_unref(curve->segments);
    g_array_unref(curve->samples);
    g_free(curve);
}

/* The limit bounds the samples of a segment that runs far out of the panel. */
static double bounded_fraction(const Axis *axis, double value) {
    const double farthest = 100;
    return fmax(-farthest, fmin(axis_fraction(axis, value), farthest));
}

static void add_segments(Curve *curve, const FigureSpec *spec, const Axes *axes) {
    const Trace *trace = curve->trace;
    Position last = {0};
    bool joined = false;
    for (guint i = 0; i < trace->points->len; i++) {
        const Point *point = trace_point(trace, i);
        if (!plot_shows_point(spec, trace, point)) {
            joined = false;
            continue;
        }
        Position here = {bounded_fraction(&axes->x, point->x),
                         bounded_fraction(&axes->y, point->y)};
        Segment segment = trace->mark == MARK_LEVEL ? (Segment){{0, here.y}, {1, here.y}}
                                                    : (Segment){joined ? last : here, here};
        g_array_append_val(curve->segments, segment);
        last = here;
        joined = true;
    }
}

static Position along(Segment segment, double share) {
    return (Position){segment.from.x + share * (segment.to.x - segment.from.x),
                      segment.from.y + share * (segment.to.y - segment.from.y)};
}

static double distance(Position a, Position b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static void add_samples(Curve *curve) {
    double ahead = 0;
    for (guint i = 0; i < curve->segments->len; i++) {
        Segment segment = g_array_index(curve->segments, Segment, i);
        double length = distance(segment.from, segment.to);
        ahead = length > 0 ? ahead : 0;
        while (ahead <= length) {
            Position sample = along(segment, length > 0 ? ahead / length : 0);
            if (sample.x >= 0 && sample.x <= 1 && sample.y >= 0 && sample.y <= 1)
                g_array_append_val(curve->samples, sample);
            ahead += LINE_WIDTH;
        }
        ahead -= length;
    }
}

static bool touches(const Curve *curve, Position point) {
    for (guint i = 0; i < curve->segments->len; i++) {
        Segment segment = g_array_index(curve->segments, Segment, i);
        if (point.x < MIN(segment.from.x, segment.to.x) - LINE_WIDTH ||
            point.x > MAX(segment.from.x, segment.to.x) + LINE_WIDTH)
            continue;
        double dx = segment.to.x - segment.from.x, dy = segment.to.y - segment.from.y;
        double square = dx * dx + dy * dy;
        double dot = (point.x - segment.from.x) * dx + (point.y - segment.from.y) * dy;
        double share = square > 0 ? CLAMP(dot / square, 0, 1) : 0;
        if (distance(point, along(segment, share)) <= LINE_WIDTH)
            return true;
    }
    return false;
}

/* A noisy curve is very long, so only some of its samples are tried. */
static bool lies_on(const Curve *curve, const Curve *other) {
    enum { MOST_SAMPLES = 200 };
    guint stride = 1 + curve->samples->len / MOST_SAMPLES, apart = 0;
    double allowed = (1 - HIDDEN_FRACTION) * curve->samples->len / stride;
    for (guint i = 0; i < curve->samples->len && apart <= allowed; i += stride)
        apart += !touches(other, g_array_index(curve->samples, Position, i));
    return curve->samples->len && apart <= allowed;
}

static GPtrArray *curves_of(const FigureSpec *spec, const Panel *panel) {
    GPtrArray *curves = g_ptr_array_new_with_free_func(curve_free);
    Axes axes = axes_of_panel(spec, panel);
    for (guint i = 0; !axes.spatial && i < panel->traces->len; i++) {
        const Trace *trace = panel->traces->pdata[i];
        if (trace->reference || trace->mark == MARK_BARS || trace->mark == MARK_DOTS)
            continue;
        Curve *curve = g_new(Curve, 1);
        *curve = (Curve){trace, g_array_new(false, false, sizeof(Segment)),
                         g_array_new(false, false, sizeof(Position))};
        add_segments(curve, spec, &axes);
        add_samples(curve);
        g_ptr_array_add(curves, curve);
    }
    return curves;
}

/* A lone marker on another's line is still plain to see. */
static bool is_hidden_by(const Curve *curve, const Curve *other) {
    return (curve->samples->len > 1 || other->samples->len == 1) && lies_on(curve, other);
}

GPtrArray *overlapping_traces(const FigureSpec *spec, const Panel *panel) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) curves = curves_of(spec, panel);
    g_autofree bool *grouped = g_new0(bool, curves->len);
    for (guint i = 0; i < curves->len; i++) {
        if (grouped[i])
            continue;
        const Curve *first = curves->pdata[i];
        g_autoptr(GPtrArray) group = g_ptr_array_new();
        g_ptr_array_add(group, (void *)first->trace);
        for (guint j = 0; j < curves->len; j++) {
            const Curve *other = curves->pdata[j];
            if (j != i && is_hidden_by(other, first)) {
                g_ptr_array_add(group, (void *)other->trace);
                grouped[j] = true;
            }
        }
        if (group->len > 1)
            g_ptr_array_add(groups, g_steal_pointer(&group));
    }
    return groups;
}
