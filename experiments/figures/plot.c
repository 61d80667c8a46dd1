#include "figures/plot.h"

#include "figures/bars.h"

#include <math.h>
#include <string.h>

typedef struct {
    Database *database;
    const FigureSpec *spec;
    const Grouping *grouping;
    const Style *styles;
    const GPtrArray *published;
    GPtrArray *means; /* a table from points_read_means() for each metric of y */
} Reader;

static void trace_free(void *pointer) {
    Trace *trace = pointer;
    g_free(trace->series);
    g_array_unref(trace->points);
    g_ptr_array_unref(trace->cells);
    g_free(trace);
}

static void panel_free(void *pointer) {
    Panel *panel = pointer;
    g_free(panel->title);
    g_ptr_array_unref(panel->traces);
    g_ptr_array_unref(panel->categories);
    g_free(panel);
}

static Panel *add_panel(Plot *plot, const char *title) {
    Panel *panel = g_new(Panel, 1);
    *panel = (Panel){.title = g_strdup(title),
                     .traces = g_ptr_array_new_with_free_func(trace_free),
                     .categories = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(plot->panels, panel);
    return panel;
}

/* A trace without points for each series that has cells in the panel. */
static GPtrArray *traces_new(const Reader *reader, const Group *panel, const char *quantity) {
    GPtrArray *traces = g_ptr_array_new_with_free_func(trace_free);
    for (guint i = 0; i < reader->grouping->series->len; i++) {
        const Group *series = reader->grouping->series->pdata[i];
        g_autoptr(GPtrArray) cells = g_ptr_array_new();
        for (guint j = 0; j < series->cells->len; j++)
            if (g_ptr_array_find(panel->cells, series->cells->pdata[j], NULL))
                g_ptr_array_add(cells, series->cells->pdata[j]);
        if (!cells->len)
            continue;
        Trace *trace = g_new(Trace, 1);
        *trace = (Trace){.series = g_strdup(series->name),
                         .quantity = quantity,
                         .style = reader->styles[i],
                         .points = g_array_new(false, false, sizeof(Point)),
                         .cells = g_steal_pointer(&cells)};
        g_ptr_array_add(traces, trace);
    }
    return traces;
}

/* Means of equal numbers may differ by rounding. */
static bool same_number(double first, double second) {
    return first == second || (isnan(first) && isnan(second)) ||
           fabs(first - second) < 1e-12 * fabs(first);
}

static bool same_points(const Trace *first, const Trace *second) {
    if (first->points->len != second->points->len)
        return false;
    for (guint i = 0; i < first->points->len; i++) {
        const Point *one = trace_point(first, i), *other = trace_point(second, i);
        if (!same_number(one->x, other->x) || !same_number(one->y, other->y) ||
            !same_number(one->z, other->z))
            return false;
    }
    return true;
}

/* If the series that have points all have the same, gives them to one neutral trace. What just
 * one series among several has stays its own. */
static void merge_if_identical(const FigureSpec *spec, GPtrArray *traces, Style neutral) {
    Trace *common = NULL;
    guint sharing = 0;
    for (guint i = 0; i < traces->len; i++) {
        Trace *trace = traces->pdata[i];
        if (!plot_count_shown(spec, trace))
            continue;
        if (common && !same_points(common, trace))
            return;
        common = trace;
        sharing++;
    }
    if (!common || (sharing == 1 && traces->len > 1))
        return;
    Trace *merged = g_memdup2(common, sizeof *common);
    merged->series = g_strdup("");
    merged->style = neutral;
    merged->points = g_array_copy(common->points);
    merged->cells = g_ptr_array_new();
    for (guint i = 0; i < traces->len; i++)
        g_array_set_size(((Trace *)traces->pdata[i])->points, 0);
    g_ptr_array_add(traces, merged);
}

static int compare_x(const void *first, const void *second) {
    const Point *one = first, *other = second;
    return (one->x > other->x) - (one->x < other->x);
}

static void read_means(const Reader *reader, Trace *trace) {
    GHashTable *means = reader->means->pdata[trace->reference];
    trace->mark = reader->spec->type == FIGURE_BARS ? MARK_BARS : MARK_LINE;
    for (guint i = 0; i < trace->cells->len; i++) {
        const StoredCell *cell = trace->cells->pdata[i];
        const CellValue *x = grouping_x_value(reader->spec, cell);
        const Point *mean = g_hash_table_lookup(means, &cell->id);
        if (!x)
            trace->mark = MARK_LEVEL;
        if (!mean)
            continue;
        Point point = *mean;
        point.x = x ? x->number : NAN;
        point.cell = cell;
        if (reader->spec->published && !trace->reference)
            point.published = published_for(reader->published, cell, trace->quantity);
        g_array_append_val(trace->points, point);
    }
    if (trace->mark == MARK_LINE)
        g_array_sort(trace->points, compare_x);
}

/* As a level, a noise floor is the same for series that cover different stretches of x. */
static void level_if_constant(Trace *trace) {
    Point level = {.n = 0};
    for (guint i = 0; i < trace->points->len; i++) {
        const Point *point = trace_point(trace, i);
        if (point->n && level.n && !same_number(level.y, point->y))
            return;
        if (!level.n)
            level = *point;
    }
    if (level.n) {
        level.x = NAN;
        *trace_point(trace, 0) = level;
        g_array_set_size(trace->points, 1);
        trace->mark = MARK_LEVEL;
    }
}

static double y_scale(const FigureSpec *spec) {
    return spec->percent ? 100 : 1;
}

static void read_metric(const Reader *reader, Trace *trace) {
    const FigureSpec *spec = reader->spec;
    if (spec->type == FIGURE_CURVES)
        points_read_curve(reader->database, trace->cells->pdata[0], trace->quantity,
                          g_str_equal(spec->x, "seconds"), trace->points);
    if (!trace->points->len)
        read_means(reader, trace);
    double scale = y_scale(spec);
    for (guint i = 0; i < trace->points->len; i++) {
        Point *point = trace_point(trace, i);
        point->y *= scale;
        point->low = trace->reference ? NAN : point->low * scale;
        point->high = trace->reference ? NAN : point->high * scale;
    }
    if (trace->reference)
        level_if_constant(trace);
}

static void add_metrics(const Reader *reader, const Group *group, Panel *panel) {
    for (int i = 0; i < (int)reader->means->len; i++) {
        GPtrArray *traces = traces_new(reader, group, reader->spec->y[i]);
        for (guint j = 0; j < traces->len; j++) {
            Trace *trace = traces->pdata[j];
            trace->reference = i;
            read_metric(reader, trace);
        }
        if (i > 0)
            merge_if_identical(reader->spec, traces, (Style){STYLE_BLACK, 0, STYLE_NO_MARKER});
        g_ptr_array_extend_and_steal(panel->traces, traces);
    }
}

/* A label has the same style in every panel, unless series share the panel. */
static void add_labelled_dots(const Reader *reader, const Group *group, Panel *panel,
                              const char *shape) {
    g_autoptr(GPtrArray) names =
        points_labelled_shapes(reader->database, reader->spec->experiment, shape);
    for (guint i = 0; i < names->len; i++) {
        GPtrArray *traces = traces_new(reader, group, names->pdata[i]);
        for (guint j = 0; j < traces->len; j++) {
            Trace *trace = traces->pdata[j];
            trace->mark = MARK_DOTS;
            trace->label = traces->len > 1 ? NULL : trace->quantity + strlen(shape) + strlen(": ");
            trace->style = style_of_label(i + j * names->len);
            points_read_shape(reader->database, trace->cells->pdata[0], trace->quantity,
                              trace->points);
        }
        g_ptr_array_extend_and_steal(panel->traces, traces);
    }
}

static void add_shapes(const Reader *reader, const Group *group, Panel *panel, Mark mark) {
    GStrv shapes = mark == MARK_DOTS ? reader->spec->dots : reader->spec->outlines;
    for (int i = 0; shapes[i]; i++) {
        GPtrArray *traces = traces_new(reader, group, shapes[i]);
        for (guint j = 0; j < traces->len; j++) {
            Trace *trace = traces->pdata[j];
            trace->mark = mark;
            trace->style.dash += i * (int)traces->len;
            trace->style.marker += i * (int)traces->len;
            points_read_shape(reader->database, trace->cells->pdata[0], shapes[i], trace->points);
            if (mark == MARK_OUTLINE && trace->points->len) {
                Point start = *trace_point(trace, 0);
                g_array_append_val(trace->points, start);
            }
        }
        Style neutral = {mark == MARK_DOTS ? STYLE_GREY : STYLE_BLACK, i ? i + 1 : 0, i};
        merge_if_identical(reader->spec, traces, neutral);
        g_ptr_array_extend_and_steal(panel->traces, traces);
        if (mark == MARK_DOTS)
            add_labelled_dots(reader, group, panel, shapes[i]);
    }
}

Plot *plot_read(Database *database, const FigureSpec *spec, const GPtrArray *cells,
                GError **error) {
    g_autoptr(Plot) plot = g_new(Plot, 1);
    *plot =
        (Plot){spec, cells_select(cells, spec->only), g_ptr_array_new_with_free_func(panel_free),
               published_read(database, spec->experiment)};
    g_autoptr(Grouping) grouping = grouping_new(spec, plot->cells);
    g_autofree Style *styles = styles_choose(spec, grouping);
    g_autoptr(GPtrArray) means = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; spec->y[i] && (i == 0 || spec->type != FIGURE_BARS); i++)
        g_ptr_array_add(means, points_read_means(database, spec->experiment, spec->y[i]));

    Reader reader = {database, spec, grouping, styles, plot->published, means};
    for (guint i = 0; i < grouping->panels->len; i++) {
        const Group *group = grouping->panels->pdata[i];
        Panel *panel = add_panel(plot, group->name);
        if (spec->type == FIGURE_SHAPES) {
            add_shapes(&reader, group, panel, MARK_DOTS);
            add_shapes(&reader, group, panel, MARK_OUTLINE);
        } else {
            add_metrics(&reader, group, panel);
        }
        if (spec->type == FIGURE_BARS)
            bars_arrange(spec, group->cells, panel);
    }
    if (!plot->panels->len)
        add_panel(plot, "");
    return database_check(database, error) ? g_steal_pointer(&plot) : NULL;
}

void plot_free(Plot *plot) {
    g_ptr_array_unref(plot->cells);
    g_ptr_array_unref(plot->panels);
    g_ptr_array_unref(plot->published);
    g_free(plot);
}

/* False for a number that is not finite, or not positive on a log axis. */
static bool plot_can_show(const AxisSpec *axis, double value) {
    return isfinite(value) && (!axis->log || value > 0);
}

bool plot_shows_point(const FigureSpec *spec, const Trace *trace, const Point *point) {
    return plot_can_show(&spec->y_axis, point->y) &&
           (trace->mark == MARK_LEVEL || plot_can_show(&spec->x_axis, point->x));
}

guint plot_count_shown(const FigureSpec *spec, const Trace *trace) {
    guint shown = 0;
    for (guint i = 0; i < trace->points->len; i++)
        shown += plot_shows_point(spec, trace, trace_point(trace, i));
    return shown;
}

Point plot_published_point(const FigureSpec *spec, const Point *point) {
    const Published *published = point->published;
    double value = published ? y_scale(spec) * published->value : NAN;
    double error_bar = published ? y_scale(spec) * published->error_bar : NAN;
    return (Point){point->x, value, NAN, value - error_bar, value + error_bar, .cell = point->cell};
}

bool plot_shows_published(const FigureSpec *spec, const Trace *trace) {
    for (guint i = 0; i < trace->points->len; i++) {
        Point published = plot_published_point(spec, trace_point(trace, i));
        if (plot_shows_point(spec, trace, &published))
            return true;
    }
    return false;
}
