#include "figures/drawing/notes.h"

#include "figures/drawing/overlap.h"
#include "figures/labels.h"

#include <math.h>

typedef struct {
    guint shown, not_finite, not_positive, outside;
} Tally;

/* "wine, polar: 12 of 20 failed (λ = 0, 1)." counts the trials of the cells that it names. */
static void note_failures(const Plot *plot, const Panel *panel, const Trace *trace,
                          GPtrArray *notes) {
    g_autoptr(GString) places = g_string_new(NULL);
    int failures = 0, trials = 0;
    for (guint i = 0; i < trace->cells->len; i++) {
        const StoredCell *cell = trace->cells->pdata[i];
        const CellValue *x = grouping_x_value(plot->spec, cell);
        if (!cell->failed)
            continue;
        failures += cell->failed;
        trials += cell->ended;
        g_autofree char *place = x ? label_of_value(cell, x->key, plot->cells) : NULL;
        if (place)
            label_append(places, place);
    }
    if (!failures)
        return;
    g_autoptr(GString) note = g_string_new(plot->panels->len > 1 ? panel->title : "");
    label_append(note, trace->series);
    g_string_append_printf(note, ": %d of %d failed", failures, trials);
    if (places->len && g_str_equal(plot->spec->x, "dataset"))
        g_string_append_printf(note, " on %s", places->str);
    else if (places->len)
        g_string_append_printf(note, " at %s = %s", label_of_key(plot->spec->x), places->str);
    g_string_append_c(note, '.');
    /* A series has a trace for each metric or shape. */
    if (!g_ptr_array_find_with_equal_func(notes, note->str, g_str_equal, NULL))
        g_ptr_array_add(notes, g_strdup(note->str));
}

static bool is_outside(const AxisSpec *axis, double value) {
    return value < axis->low || value > axis->high;
}

static void tally_points(const FigureSpec *spec, const Trace *trace, Tally *tally) {
    for (guint i = 0; i < trace->points->len; i++) {
        const Point *point = trace_point(trace, i);
        bool already_noted_as_failed = point->n == 0 && point->cell->failed;
        /* A line shows where it leaves the panel; a dot does not. */
        tally->outside +=
            trace->mark == MARK_DOTS && isnan(point->z) &&
            (is_outside(&spec->x_axis, point->x) || is_outside(&spec->y_axis, point->y));
        if (plot_shows_point(spec, trace, point))
            tally->shown++;
        else if (isfinite(point->y))
            tally->not_positive++;
        else if (!already_noted_as_failed)
            tally->not_finite++;
    }
}

static void note_left_out(GPtrArray *notes, guint count, const char *reason) {
    if (count)
        g_ptr_array_add(notes,
                        g_strdup_printf("Not shown: %u %s %s.", count,
                                        count == 1 ? "point that is" : "points that are", reason));
}

/* A series' name may have commas in it. */
static void note_overlaps(const Plot *plot, const Panel *panel, GPtrArray *notes) {
    g_autoptr(GPtrArray) groups = overlapping_traces(plot->spec, panel);
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *group = groups->pdata[i];
        GString *note = g_string_new("Curves that overlap");
        if (plot->panels->len > 1)
            g_string_append_printf(note, " (%s)", panel->title);
        for (guint j = 0; j < group->len; j++) {
            const Trace *trace = group->pdata[j];
            g_string_append(note, j ? "; " : ": ");
            if (trace->mark == MARK_OUTLINE)
                g_string_append_printf(note, "%s%s", trace->quantity, *trace->series ? ": " : "");
            g_string_append(note, trace->series);
        }
        g_ptr_array_add(notes, g_string_free(g_string_append_c(note, '.'), false));
    }
}

GPtrArray *notes_on_plot(const Plot *plot) {
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    Tally tally = {0};
    for (guint i = 0; i < plot->panels->len; i++) {
        const Panel *panel = plot->panels->pdata[i];
        for (guint j = 0; j < panel->traces->len; j++) {
            note_failures(plot, panel, panel->traces->pdata[j], notes);
            tally_points(plot->spec, panel->traces->pdata[j], &tally);
        }
    }
    for (guint i = 0; i < plot->panels->len; i++)
        note_overlaps(plot, plot->panels->pdata[i], notes);
    note_left_out(notes, tally.not_finite, "not finite");
    note_left_out(notes, tally.not_positive, "zero or negative on a log axis");
    note_left_out(notes, tally.outside, "outside the ranges");
    int planned = 0, ended = 0;
    for (guint i = 0; i < plot->cells->len; i++) {
        const StoredCell *cell = plot->cells->pdata[i];
        planned += cell->planned;
        ended += cell->ended;
    }
    if (ended < planned)
        g_ptr_array_add(notes,
                        g_strdup_printf("Not run: %d of %d trials.", planned - ended, planned));
    if (!tally.shown)
        g_ptr_array_insert(notes, 0, g_strdup("Nothing to draw."));
    return notes;
}
