#include "figures/drawing/script.h"

#include "figures/drawing/frame.h"
#include "figures/drawing/legend.h"
#include "figures/drawing/notes.h"

#include <math.h>

enum { PAGE_MARGIN = 6, GAP = 6 };

typedef struct {
    guint columns;
    double width, area_height; /* of one panel */
} Grid;

static Grid choose_grid(const Plot *plot) {
    guint count = plot->panels->len;
    Grid grid = {.columns = count <= 3 ? count : (guint)ceil(sqrt(count))};
    grid.width = grid.columns == 1 ? 350 : grid.columns == 2 ? 270 : 230;
    grid.area_height = plot->spec->type == FIGURE_SHAPES ? grid.width * 0.7 : 45 + grid.width * 0.5;
    for (guint i = 0; i < count; i++)
        grid.width = fmax(grid.width, ceil(frame_least_width(plot->panels->pdata[i])));
    return grid;
}

/* Draws the row of panels that starts with `first`, and returns its height. */
static double draw_row(Page *page, const Plot *plot, Grid grid, guint first, double top,
                       bool with_legends) {
    guint end = MIN(first + grid.columns, plot->panels->len);
    double title_height = 0, height = 0;
    for (guint i = first; i < end; i++)
        title_height = fmax(title_height, frame_title_height(plot->panels->pdata[i], grid.width));
    for (guint i = first; i < end; i++) {
        Box box = {PAGE_MARGIN + (i - first) * grid.width, top, grid.width, grid.area_height};
        double used = frame_draw(page, plot->spec, plot->panels->pdata[i], box, title_height) + GAP;
        box.top += used;
        if (with_legends)
            used += legend_draw(page, plot, i, 1, box) + GAP;
        height = fmax(height, used);
    }
    return height;
}

/* Returns the part of the page that it filled. */
static Box draw_page(Page *page, const Plot *plot) {
    const FigureSpec *spec = plot->spec;
    Grid grid = choose_grid(plot);
    Box rest = {PAGE_MARGIN, PAGE_MARGIN, grid.columns * grid.width, 0};
    if (*spec->title)
        rest.top += canvas_text(page->lettering, spec->title, FONT_TITLE, TEXT_CENTRED, rest) + 2;
    bool shared = legend_is_shared(plot);
    for (guint first = 0; first < plot->panels->len; first += grid.columns)
        rest.top += draw_row(page, plot, grid, first, rest.top, spec->legend && !shared);
    if (spec->legend && shared)
        rest.top += legend_draw(page, plot, 0, plot->panels->len, rest) + GAP;
    g_autoptr(GPtrArray) notes = notes_on_plot(plot);
    for (guint i = 0; i < notes->len; i++)
        rest.top += canvas_text(page->lettering, notes->pdata[i], FONT_SMALL, TEXT_LEFT, rest);
    return (Box){0, 0, rest.width + 2 * PAGE_MARGIN, ceil(rest.top + (notes->len ? GAP : 0))};
}

/* Each terminal has its own units for fonts, lines, dashes and markers. The scales make them
 * agree. */
static const char preamble[] =
    "X(points) = points / real(width); Y(points) = 1 - points / real(height)\n"
    "field(n) = valid(n) ? column(n) : NaN\n"
    "positive(n) = field(n) > 0 ? field(n) : NaN\n"
    "csv = stem.'.csv'\n"
    "formats = exists('piped') ? piped : 'svg png pdf'\n"
    "do for [format in formats] {\n"
    "reset\n"
    "set encoding utf8\n"
    "if (format eq 'svg') {\n"
    "  set terminal svg size width*1.5, height*1.5 dynamic enhanced font 'DejaVu Sans,9' \\\n"
    "    fontscale 1.5 linewidth 1.5 dashlength 1 background 'white'; dot = 1.7\n"
    "}\n"
    "if (format eq 'png') {\n"
    "  set terminal pngcairo size width*3, height*3 enhanced font 'DejaVu Sans,9' \\\n"
    "    fontscale 2.25 linewidth 3 dashlength 1.7 background 'white'; dot = 3\n"
    "}\n"
    "if (format eq 'pdf') {\n"
    "  set terminal pdfcairo size width/72.0, height/72.0 enhanced font 'DejaVu Sans,9' \\\n"
    "    fontscale 0.75 linewidth 2 dashlength 1.7 background 'white'; dot = 1.05\n"
    "}\n"
    "if (!exists('piped')) { set output stem.'.'.format }\n"
    "set datafile separator comma\n"
    "set key noautotitle; unset key\n"
    "set clip two\n"
    "set border lw 0.7 lc rgb '#404040'\n"
    "set grid back lt 1 lw 0.5 lc rgb '#e4e4e4'\n"
    "set multiplot\n";

/* Scripts of every release begin so. */
static char *opening_of(const char *stem) {
    return g_strdup_printf("# Run gnuplot on this file, in its folder, to draw the figure again"
                           " from its CSV.\nstem = './%s'\n",
                           stem);
}

bool script_draws(const char *script, const char *stem) {
    g_autofree char *opening = opening_of(stem);
    return g_str_has_prefix(script, opening);
}

char *script_of_plot(const Plot *plot, const char *stem, Box *size) {
    g_autoptr(GString) plots = g_string_new(NULL);
    g_autoptr(GString) lettering = g_string_new(NULL);
    g_autoptr(GString) samples = g_string_new(NULL);
    *size = draw_page(&(Page){plots, lettering, samples, 0}, plot);

    g_autofree char *opening = opening_of(stem);
    GString *script = g_string_new(opening);
    canvas_numbers(script, "width = #; height = #\n", size->width, size->height);
    g_string_append_printf(script,
                           "%s%s\nunset border; unset tics; unset grid; unset logscale\n"
                           "set margins 0, 0, 0, 0; set xrange [0:1]; set yrange [0:1]\n"
                           "%splot NaN%s\nunset multiplot\nunset output\n}\n",
                           preamble, plots->str, lettering->str, samples->str);
    return g_string_free(script, false);
}
