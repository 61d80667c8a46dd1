#include "figures/drawing/marks.h"

#include "figures/plot_csv.h"

#include <math.h>

static const double LINE_WIDTH = 1.4, REFERENCE_WIDTH = 0.8, MARKER_SIZE = 0.5, DOT_SIZE = 0.3;
static const double PUBLISHED_SIZE = 0.75, PUBLISHED_WIDTH = 0.7, LABELLED_DOT_SIZE = 0.36;

/* One trace within a plot command. */
typedef struct {
    GString *script;
    const FigureSpec *spec;
    const Axes *axes;
    const Trace *trace;
    guint first_row;
} Layer;

static void append_pen(GString *script, const Trace *trace) {
    Style style = trace->style;
    /* Dashes tell the metrics of references apart, and colours their series. They start after
     * the patterns that most series have. */
    if (trace->reference)
        style.dash = trace->reference + 2;
    canvas_pen(script, &style, trace->reference ? REFERENCE_WIDTH : LINE_WIDTH);
}

static bool has_markers(const Trace *trace) {
    return trace->mark == MARK_LINE && !trace->reference &&
           (trace->style.marker != STYLE_NO_MARKER || trace->points->len == 1);
}

static void start_element(const Layer *layer, const char *using_and_style) {
    g_string_append_printf(layer->script, ", \\\n  csv skip 1 every ::%u::%u using %s",
                           layer->first_row, layer->first_row + layer->trace->points->len - 1,
                           using_and_style);
}

static bool has_intervals(const Layer *layer) {
    const Trace *trace = layer->trace;
    for (guint i = 0; layer->spec->intervals && i < trace->points->len; i++)
        if (trace_point(trace, i)->high > trace_point(trace, i)->low)
            return true;
    return false;
}

static void draw_fill(const Layer *layer) {
    const Trace *trace = layer->trace;
    const char *fill = " fs transparent solid 0.13 noborder";
    if (trace->mark == MARK_BARS) {
        start_element(layer, "(x(0)):(cut(y(0))):(x(0)-bar):(x(0)+bar):(cut(0)):(cut(y(0)))"
                             " with boxxyerror");
        fill = " fs solid 1 noborder";
    } else if (trace->mark == MARK_LINE && has_intervals(layer) && trace->points->len > 1) {
        start_element(layer, "(x(0)):(low(0)):(high(0)) with filledcurves");
    } else if (trace->mark == MARK_LEVEL && has_intervals(layer)) {
        start_element(layer,
                      "(left):(cut(y(0))):(left):(right):(low(0)):(high(0)) with boxxyerror");
    } else if (trace->mark == MARK_OUTLINE && layer->axes->spatial && *trace->series) {
        start_element(layer, "(x(0)):(y(0)):(z(0)) with polygons");
    } else {
        return;
    }
    g_string_append(layer->script, fill);
    canvas_colour(layer->script, "fc", trace->style.colour);
}

/* gnuplot's own error bars blank out a disc around the mean. */
static void draw_intervals(const Layer *layer, const char *using, unsigned colour) {
    start_element(layer, using);
    g_string_append(layer->script, " with vectors heads size screen X(1.3), 90 fixed");
    canvas_pen(layer->script, &(Style){.colour = colour}, REFERENCE_WIDTH);
}

static void draw_error_bars(const Layer *layer, unsigned colour) {
    if (has_intervals(layer))
        draw_intervals(layer, "(x(0)-aside):(low(0)):(0):(high(0)-low(0))", colour);
}

static void append_dot(GString *script, const Trace *trace, double scale) {
    canvas_colour(script, "lc", trace->style.colour);
    canvas_marker(script, &trace->style, scale * (trace->label ? LABELLED_DOT_SIZE : DOT_SIZE));
    canvas_numbers(script, " lw #", PUBLISHED_WIDTH);
}

static void append_hollow_marker(GString *script, Style style, double size) {
    style.marker = STYLE_SHAPES + MAX(style.marker, 0);
    canvas_colour(script, "lc", style.colour);
    canvas_marker(script, &style, size);
    canvas_numbers(script, " lw #", PUBLISHED_WIDTH);
}

/* A level has no x, so its published value stands at the right edge. On a bar, the marker has a
 * white face and a darker rim, or it would vanish. */
static void draw_published(const Layer *layer) {
    const Trace *trace = layer->trace;
    if (!plot_shows_published(layer->spec, trace))
        return;
    bool on_bar = trace->mark == MARK_BARS;
    Style style = on_bar ? (Style){style_darker(trace->style.colour), 0, 0} : trace->style;
    double size = on_bar ? 0.8 * PUBLISHED_SIZE : PUBLISHED_SIZE;
    const char *x = trace->mark == MARK_LEVEL ? "right" : "x(0)+aside";
    g_autofree char *place = g_strdup_printf("(%s):(paper(0)) with points", x);
    g_autofree char *interval =
        g_strdup_printf("(%s):(paper_low(0)):(0):(paper_high(0)-paper_low(0))", x);
    bool has_error_bars = false;
    for (guint i = 0; i < trace->points->len; i++) {
        Point published = plot_published_point(layer->spec, trace_point(trace, i));
        has_error_bars |= published.high > published.low;
    }
    if (has_error_bars && layer->spec->intervals)
        draw_intervals(layer, interval, style.colour);
    if (on_bar) {
        start_element(layer, place);
        canvas_colour(layer->script, "lc", STYLE_WHITE);
        canvas_marker(layer->script, &style, size);
    }
    start_element(layer, place);
    append_hollow_marker(layer->script, style, size);
}

static void draw_line(const Layer *layer) {
    enum { MOST_MARKERS = 25, SPARSE_MARKERS = 10 };
    const Trace *trace = layer->trace;
    guint count = trace->points->len;
    if (count == 1)
        draw_error_bars(layer, trace->style.colour);
    start_element(layer, "(x(0)):(y(0)) with lines");
    append_pen(layer->script, trace);
    if (!has_markers(trace))
        return;
    start_element(layer, "(x(0)):(y(0)) with linespoints lt nodraw");
    canvas_colour(layer->script, "lc", trace->style.colour);
    canvas_marker(layer->script, &trace->style, MARKER_SIZE);
    if (count > MOST_MARKERS)
        g_string_append_printf(layer->script, " pointinterval %u", count / SPARSE_MARKERS);
}

static void draw_stroke(const Layer *layer) {
    const Trace *trace = layer->trace;
    const char *place = layer->axes->spatial ? "(x(0)):(y(0)):(z(0))" : "(x(0)):(y(0))";
    switch (trace->mark) {
    case MARK_LINE:
        draw_line(layer);
        break;
    case MARK_LEVEL:
        start_element(layer, "(left):(y(0)):(right-left):(0) with vectors nohead");
        append_pen(layer->script, trace);
        break;
    case MARK_BARS:
        draw_error_bars(layer, STYLE_BLACK);
        break;
    case MARK_DOTS:
        start_element(layer, place);
        g_string_append(layer->script, " with points");
        append_dot(layer->script, trace, 1);
        break;
    case MARK_OUTLINE:
        start_element(layer, place);
        g_string_append(layer->script, " with lines");
        append_pen(layer->script, trace);
        break;
    }
}

/* The functions through which the elements read a row. A value that an axis cannot show becomes
 * NaN, which leaves a gap, and an interval stops at the edge of the panel. */
static void define_readers(GString *script, const FigureSpec *spec, const Panel *panel,
                           const Axes *axes) {
    /* Our error bar and the paper's stand side by side on a bar. */
    bool shares_bars = false;
    for (guint i = 0; i < panel->traces->len; i++)
        shares_bars |= plot_shows_published(spec, panel->traces->pdata[i]);
    canvas_numbers(script, "aside = #\n", shares_bars ? 0.2 * panel->bar_width : 0);
    canvas_numbers(script, "left = #; right = #; bottom = #; top = #; bar = #\n", axes->x.low,
                   axes->x.high, fmin(axes->y.low, axes->y.high), fmax(axes->y.low, axes->y.high),
                   0.46 * panel->bar_width);
    g_string_append_printf(script,
                           "x(_) = %s(%d); y(_) = %s(%d); z(_) = field(%d)\n"
                           "cut(v) = v < bottom ? bottom : v > top ? top : v\n"
                           "low(_) = y(0) == y(0) ? cut(field(%d)) : NaN\n"
                           "high(_) = y(0) == y(0) ? cut(field(%d)) : NaN\n",
                           axes->x.log ? "positive" : "field", CSV_X,
                           axes->y.log ? "positive" : "field", CSV_Y, CSV_Z, CSV_LOW, CSV_HIGH);
    g_string_append_printf(script,
                           "paper(_) = %s(%d)\n"
                           "paper_low(_) = cut(field(%d)); paper_high(_) = cut(field(%d))\n",
                           axes->y.log ? "positive" : "field", CSV_PUBLISHED, CSV_PUBLISHED_LOW,
                           CSV_PUBLISHED_HIGH);
}

guint marks_plot(GString *script, const FigureSpec *spec, const Panel *panel, const Axes *axes,
                 guint first_row) {
    /* No band may veil a line. */
    void (*const passes[])(const Layer *) = {draw_fill, draw_stroke, draw_published};
    define_readers(script, spec, panel, axes);
    g_string_append(script, axes->spatial ? "splot NaN" : "plot NaN");
    Layer layer = {script, spec, axes, NULL, first_row};
    for (size_t pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
        layer.first_row = first_row;
        for (guint i = 0; i < panel->traces->len; i++) {
            layer.trace = panel->traces->pdata[i];
            if (passes[pass] == draw_published || plot_count_shown(spec, layer.trace))
                passes[pass](&layer);
            layer.first_row += layer.trace->points->len;
        }
    }
    g_string_append_c(script, '\n');
    return layer.first_row;
}

static void start_sample_point(GString *script, Box box) {
    canvas_numbers(script, "set label '' at screen X(#), Y(#) front point",
                   box.left + box.width / 2, box.top + box.height / 2);
}

void marks_published_sample(GString *script, Box box) {
    start_sample_point(script, box);
    append_hollow_marker(script, (Style){.colour = STYLE_BLACK}, PUBLISHED_SIZE);
    g_string_append_c(script, '\n');
}

void marks_sample(GString *script, GString *elements, const Trace *trace, Box box) {
    double middle = box.top + box.height / 2, right = box.left + box.width;
    if (trace->mark == MARK_BARS) {
        canvas_numbers(script, "set object rectangle from screen X(#), Y(#) to screen X(#), Y(#)",
                       right - 1.5 * box.height, box.top, right, box.top + box.height);
        canvas_colour(script, "fs solid 1 noborder fc", trace->style.colour);
        g_string_append_c(script, '\n');
    } else if (trace->mark != MARK_DOTS) {
        /* The SVG terminal would join arrows of one colour into a path with one dash pattern. */
        canvas_numbers(elements, ", \\\n  '+' every ::0::0 using (X(#)):(Y(#)):(X(#)):(0)",
                       box.left, middle, box.width);
        g_string_append(elements, " with vectors nohead");
        append_pen(elements, trace);
    }
    if (trace->mark != MARK_DOTS && !has_markers(trace))
        return;
    /* With no line to lead the eye, a dot keeps close to its text. */
    if (trace->mark == MARK_DOTS)
        box.left += box.width / 3;
    start_sample_point(script, box);
    if (trace->mark == MARK_DOTS) {
        append_dot(script, trace, 1.5);
    } else {
        canvas_colour(script, "lc", trace->style.colour);
        canvas_marker(script, &trace->style, MARKER_SIZE);
    }
    g_string_append_c(script, '\n');
}
