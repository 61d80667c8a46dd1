#include "report/plot_table.h"

#include "base/text.h"
#include "figures/labels.h"

#include <math.h>

/* Which columns have something to say, and how much there is. */
typedef struct {
    bool panel, quantity, z, interval, repeats, published;
    guint points, long_traces;
} Layout;

static Layout layout_of(const Plot *plot) {
    bool shapes = plot->spec->type == FIGURE_SHAPES;
    Layout layout = {.quantity = shapes, .repeats = !shapes};
    for (guint i = 0; i < plot->panels->len; i++) {
        const Panel *panel = plot->panels->pdata[i];
        layout.panel |= *panel->title != '\0';
        for (guint j = 0; j < panel->traces->len; j++) {
            const Trace *trace = panel->traces->pdata[j];
            layout.points += trace->points->len;
            layout.long_traces += trace->points->len > 1;
            layout.quantity |= trace->reference && trace->points->len;
            for (guint k = 0; k < trace->points->len; k++) {
                const Point *point = trace_point(trace, k);
                layout.z |= !isnan(point->z);
                layout.interval |= !isnan(point->low);
                layout.published |= point->published != NULL;
            }
        }
    }
    return layout;
}

static void add_if(TextTable *table, bool wanted, const char *text) {
    if (wanted)
        text_table_put(table, text);
}

static NumberText short_number(double value) {
    enum { DIGITS = 4, WHOLE_DIGITS = 9 };
    bool is_count = value == floor(value) && fabs(value) < 1e9;
    return isnan(value) ? (NumberText){""}
                        : number_rounded(value, is_count ? WHOLE_DIGITS : DIGITS);
}

static void add_header(TextTable *table, const FigureSpec *spec, Layout layout) {
    g_autofree char *x = label_of_x_axis(spec), *y = label_of_y_axis(spec);
    add_if(table, layout.panel, "panel");
    add_if(table, true, "series");
    add_if(table, layout.quantity, "quantity");
    add_if(table, true, x);
    add_if(table, true, y);
    add_if(table, layout.z, "Coordinate 3");
    add_if(table, layout.interval, "95% interval");
    add_if(table, layout.published, "published");
    add_if(table, layout.repeats, "repeats");
    add_if(table, layout.repeats, "failed");
    text_table_end_row(table);
}

static char *published_text(Point published) {
    if (isnan(published.high))
        return g_strdup(short_number(published.y).text);
    return g_strdup_printf("%s ± %s", short_number(published.y).text,
                           short_number(published.high - published.y).text);
}

static void add_row(TextTable *table, const Plot *plot, Layout layout, const Panel *panel,
                    const Trace *trace, const Point *point) {
    const CellValue *key =
        trace->mark == MARK_LEVEL ? NULL : grouping_x_value(plot->spec, point->cell);
    g_autofree char *x = key ? label_of_value(point->cell, key->key, plot->cells)
                             : g_strdup(short_number(point->x).text);
    g_autofree char *interval =
        g_strdup_printf("%s to %s", short_number(point->low).text, short_number(point->high).text);
    g_autofree char *published = published_text(plot_published_point(plot->spec, point));
    add_if(table, layout.panel, panel->title);
    add_if(table, true, *trace->series ? trace->series : "all");
    add_if(table, layout.quantity, trace->quantity);
    add_if(table, true, x);
    add_if(table, true, short_number(point->y).text);
    add_if(table, layout.z, short_number(point->z).text);
    add_if(table, layout.interval, isnan(point->low) ? "" : interval);
    add_if(table, layout.published, published);
    add_if(table, layout.repeats, short_number(point->n).text);
    add_if(table, layout.repeats, short_number(point->cell->failed).text);
}

TextTable *plot_table(const Plot *plot, guint rows) {
    Layout layout = layout_of(plot);
    bool sampled = layout.points > rows &&
                   (plot->spec->type == FIGURE_CURVES || plot->spec->type == FIGURE_SHAPES);
    guint most = sampled ? MAX(2, rows / MAX(layout.long_traces, 1)) : G_MAXUINT;
    TextTable *table = text_table_new();
    add_header(table, plot->spec, layout);
    for (guint i = 0; i < plot->panels->len; i++) {
        const Panel *panel = plot->panels->pdata[i];
        for (guint j = 0; j < panel->traces->len; j++) {
            const Trace *trace = panel->traces->pdata[j];
            guint64 count = trace->points->len, shown = MIN(count, most);
            for (guint64 k = 0; k < shown; k++)
                add_row(table, plot, layout, panel, trace,
                        trace_point(trace, (guint)(k * (count - 1) / MAX(shown - 1, 1))));
        }
    }
    return table;
}
