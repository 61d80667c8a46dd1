#include "figures/drawing/frame.h"

#include "figures/drawing/camera.h"
#include "figures/drawing/marks.h"
#include "figures/drawing/ticks.h"
#include "figures/labels.h"

#include <math.h>
#include <string.h>

enum { LEFT_MARGIN = 48, RIGHT_MARGIN = 12, GAP = 4, TICK_LABEL_HEIGHT = 17 };

double frame_least_width(const Panel *panel) {
    enum { BAR_ROOM = 12, MOST_FOR_A_WORD = 90 };
    if (!panel->categories->len)
        return 0;
    double group = BAR_ROOM / panel->bar_width;
    for (guint i = 0; i < panel->categories->len; i++) {
        g_auto(GStrv) words = g_strsplit(panel->categories->pdata[i], " ", -1);
        for (GStrv word = words; *word; word++)
            group =
                fmax(group, fmin(canvas_text_width(*word, FONT_NORMAL), MOST_FOR_A_WORD) + 2 * GAP);
    }
    return LEFT_MARGIN + group * panel->categories->len + RIGHT_MARGIN;
}

double frame_title_height(const Panel *panel, double width) {
    return canvas_text_height(panel->title, FONT_LABEL, width - LEFT_MARGIN - RIGHT_MARGIN) + GAP;
}

static double tick_label_width(const Tick *tick) {
    /* The marks of a superscript take no room, and its digits are small. */
    double markup = strchr(tick->label, '^') ? canvas_text_width("^{}.", FONT_NORMAL) : 0;
    return canvas_text_width(tick->label, FONT_NORMAL) - markup;
}

/* Returns the width of the widest label. `most` is 0 for an axis without ticks. */
static double set_axis(GString *script, char name, const Axis *axis, int most) {
    g_string_append_printf(script, "unset logscale %c; set %crange ", name, name);
    canvas_numbers(script, "[#:#]\n", axis->low, axis->high);
    if (axis->log)
        g_string_append_printf(script, "set logscale %c\n", name);
    g_string_append_printf(script, "unset %ctics\n", name);
    if (!most)
        return 0;
    g_autoptr(GArray) ticks = ticks_of_axis(axis, most);
    g_string_append_printf(script, "set %ctics out nomirror scale 0.6, 0.3 tc 'black' offset %s (",
                           name, name == 'x' ? "0, 0.2" : "0.4, 0");
    double widest = 0;
    for (guint i = 0; i < ticks->len; i++) {
        const Tick *tick = &g_array_index(ticks, Tick, i);
        g_string_append_printf(script, "%s'%s'", i ? ", " : "", tick->label);
        canvas_numbers(script, " # #", tick->value, !*tick->label);
        widest = fmax(widest, tick_label_width(tick));
    }
    g_string_append(script, ")\n");
    return widest;
}

/* The most ticks, up to `most`, whose labels do not crowd each other along `length`. */
static int ticks_that_fit(const Axis *axis, int most, double length) {
    for (; most > 3; most--) {
        g_autoptr(GArray) ticks = ticks_of_axis(axis, most);
        double needed = 0;
        for (guint i = 0; i < ticks->len; i++) {
            const Tick *tick = &g_array_index(ticks, Tick, i);
            needed += *tick->label ? tick_label_width(tick) + 3 * GAP : 0;
        }
        if (needed <= length)
            break;
    }
    return most;
}

static void set_area(GString *script, Box area) {
    canvas_numbers(script, "set lmargin at screen X(#); set rmargin at screen X(#)\n", area.left,
                   area.left + area.width);
    canvas_numbers(script, "set tmargin at screen Y(#); set bmargin at screen Y(#)\n", area.top,
                   area.top + area.height);
}

static double draw_categories(GString *script, const Panel *panel, Box area) {
    double height = 0, width = area.width / panel->categories->len;
    for (guint i = 0; i < panel->categories->len; i++) {
        Box box = {area.left + i * width + 1, area.top + area.height + GAP, width - 2, 0};
        height = fmax(height, canvas_text(script, panel->categories->pdata[i], FONT_NORMAL,
                                          TEXT_CENTRED, box));
    }
    return height + GAP + 1;
}

/* The largest part of `area` in which a unit is as long on both axes. */
static Box with_equal_scales(Box area, const Axes *axes) {
    double aspect = fabs((axes->x.high - axes->x.low) / (axes->y.high - axes->y.low));
    double width = fmin(area.width, area.height * aspect);
    return (Box){area.left + (area.width - width) / 2, area.top, width, width / aspect};
}

/* Sets up a panel in the plane, and narrows `area` to what the labels leave. Returns the height
 * of the labels below it. */
static double frame_plane(Page *page, const FigureSpec *spec, const Panel *panel, const Axes *axes,
                          Box *area) {
    enum { X_TICK_ROOM = 32, Y_TICK_ROOM = 24, TICK_LENGTH = 9 };
    bool x_ticks = !axes->empty && spec->type != FIGURE_BARS;
    int most_y = (int)(area->height / Y_TICK_ROOM);
    int most_x = spec->type == FIGURE_SHAPES ? most_y : (int)(area->width / X_TICK_ROOM);
    set_axis(page->plots, 'x', &axes->x,
             x_ticks ? ticks_that_fit(&axes->x, MIN(most_x, 8), area->width) : 0);
    double tick_width = set_axis(page->plots, 'y', &axes->y, axes->empty ? 0 : most_y);

    g_autofree char *x_text = label_of_x_axis(spec), *y_text = label_of_y_axis(spec);
    double needed = canvas_text_height(y_text, FONT_LABEL, area->height) + tick_width + TICK_LENGTH;
    double shortfall = fmax(0, needed - LEFT_MARGIN);
    area->left += shortfall;
    area->width -= shortfall;
    if (spec->type == FIGURE_SHAPES)
        *area = with_equal_scales(*area, axes);
    set_area(page->plots, *area);
    g_string_append(page->plots, "set border 3; set grid noxtics ytics noztics\n");

    canvas_text(page->lettering, y_text, FONT_LABEL, TEXT_UPWARDS,
                (Box){area->left - needed, area->top, 0, area->height});
    double below =
        panel->categories->len ? draw_categories(page->lettering, panel, *area) : TICK_LABEL_HEIGHT;
    return below + canvas_text(page->lettering, x_text, FONT_LABEL, TEXT_CENTRED,
                               (Box){area->left, area->top + area->height + below, area->width, 0});
}

/* gnuplot knows where the axes of a cube end up, so it places their labels. */
static void label_in_space(GString *script, char name, const char *text, const char *placement) {
    g_string_append_printf(script, "set %clabel ", name);
    canvas_quote(script, text);
    g_string_append_printf(script, " noenhanced %s\n", placement);
}

static double frame_space(Page *page, const FigureSpec *spec, const Panel *panel, const Axes *axes,
                          Box area) {
    enum { MOST_TICKS = 5, BELOW = 26 };
    set_axis(page->plots, 'x', &axes->x, MOST_TICKS);
    set_axis(page->plots, 'y', &axes->y, MOST_TICKS);
    set_axis(page->plots, 'z', &axes->z, MOST_TICKS);
    double side = 0.72 * fmin(area.width, area.height);
    set_area(page->plots, (Box){area.left + (area.width - side) / 2 - GAP,
                                area.top + (area.height - side) / 2, side, side});
    Camera camera = camera_for_panel(panel);
    canvas_numbers(page->plots, "set view #, #; set xyplane 0\n", camera.tilt, camera.turn);
    g_string_append(page->plots, "set border 31; set grid xtics ytics ztics\n"
                                 "set xtics offset 0, -0.2; set ytics offset 0, -0.2\n");
    g_autofree char *x_text = label_of_x_axis(spec), *y_text = label_of_y_axis(spec);
    label_in_space(page->plots, 'x', x_text, "rotate parallel offset 0, -0.4");
    label_in_space(page->plots, 'y', y_text, "rotate parallel offset 0, -0.4");
    label_in_space(page->plots, 'z', "Coordinate 3", "rotate by 90 offset 1, 0");
    return BELOW;
}

double frame_draw(Page *page, const FigureSpec *spec, const Panel *panel, Box box,
                  double title_height) {
    Axes axes = axes_of_panel(spec, panel);
    Box area = {box.left + LEFT_MARGIN, box.top + title_height,
                box.width - LEFT_MARGIN - RIGHT_MARGIN, box.height};
    canvas_text(page->lettering, panel->title, FONT_LABEL, TEXT_CENTRED,
                (Box){area.left, box.top, area.width, 0});
    g_string_append_c(page->plots, '\n');
    double below = axes.spatial ? frame_space(page, spec, panel, &axes, area)
                                : frame_plane(page, spec, panel, &axes, &area);
    page->next_row = marks_plot(page->plots, spec, panel, &axes, page->next_row);
    if (axes.spatial)
        g_string_append(page->plots, "unset xlabel; unset ylabel; unset zlabel\n");
    return title_height + area.height + below;
}
