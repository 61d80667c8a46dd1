#include "figures/plot_csv.h"

#include "base/text.h"
#include "common/csv_write.h"
#include "figures/labels.h"

#include <math.h>

static void append_row(GString *csv, const FigureSpec *spec, const Panel *panel, const Trace *trace,
                       const Point *point) {
    Point paper = plot_published_point(spec, point);
    const double numbers[] = {point->x,    point->y, point->z,  point->low,
                              point->high, paper.y,  paper.low, paper.high};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (isfinite(numbers[i]))
            g_string_append(csv, number_rounded(numbers[i], 17).text);
        g_string_append_c(csv, ',');
    }
    g_string_append_printf(csv, "%d,%d", point->n, point->cell->failed);

    bool common = !*trace->series;
    g_autofree char *dataset = label_of_dataset(point->cell);
    const char *texts[] = {
        trace->quantity,
        panel->title,
        trace->series,
        trace->mark == MARK_BARS ? panel->categories->pdata[lround(point->x) - 1] : "",
        dataset,
        common ? "" : cell_text(point->cell, "method"),
        common ? "" : point->cell->params,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        /* gnuplot would take the rest of a field of two lines for a row. */
        g_autofree char *line = label_on_one_line(texts[i]);
        g_string_append_c(csv, ',');
        csv_append_text(csv, line);
    }
    g_string_append_c(csv, '\n');
}

char *plot_csv(const Plot *plot) {
    GString *csv = g_string_new("x,y,z,ci_low,ci_high,published,published_low,published_high,"
                                "n,failed,quantity,panel,series,category,dataset,method,params\n");
    for (guint i = 0; i < plot->panels->len; i++) {
        const Panel *panel = plot->panels->pdata[i];
        for (guint j = 0; j < panel->traces->len; j++) {
            const Trace *trace = panel->traces->pdata[j];
            for (guint k = 0; k < trace->points->len; k++)
                append_row(csv, plot->spec, panel, trace, trace_point(trace, k));
        }
    }
    return g_string_free(csv, false);
}
