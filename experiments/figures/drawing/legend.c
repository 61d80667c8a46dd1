#include "figures/drawing/legend.h"

#include "figures/drawing/marks.h"
#include "figures/labels.h"

#include <math.h>

enum { SAMPLE_WIDTH = 26, SAMPLE_HEIGHT = 8, SAMPLE_GAP = 5, COLUMN_GAP = 14 };

/* The entry for published values counts as the last of the references. */
enum { PUBLISHED = G_MAXINT };

typedef struct {
    char *text;
    Trace sample;
} Entry;

static void entry_clear(void *entry) {
    g_free(((Entry *)entry)->text);
}

static Entry entry_of(const Trace *trace) {
    Entry entry = {NULL, *trace};
    if (trace->reference) {
        /* One entry speaks for the metric in all the series. */
        entry.text = label_of_quantity(trace->quantity);
        entry.sample.style.colour = STYLE_BLACK;
    } else if (trace->label) {
        entry.text = g_strdup(trace->label);
    } else if (trace->mark == MARK_DOTS || trace->mark == MARK_OUTLINE) {
        entry.text = g_strconcat(trace->quantity, *trace->series ? ": " : "", trace->series, NULL);
    } else {
        entry.text = g_strdup(trace->series);
    }
    return entry;
}

static void add_entry(GArray *entries, Entry entry) {
    guint place = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *other = &g_array_index(entries, Entry, i);
        if (g_str_equal(other->text, entry.text) &&
            other->sample.reference == entry.sample.reference) {
            entry_clear(&entry);
            return;
        }
        place += other->sample.reference <= entry.sample.reference;
    }
    g_array_insert_val(entries, place, entry);
}

static GArray *entries_of(const Plot *plot, guint first, guint count) {
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    for (guint i = first; i < first + count; i++) {
        const Panel *panel = plot->panels->pdata[i];
        for (guint j = 0; j < panel->traces->len; j++) {
            const Trace *trace = panel->traces->pdata[j];
            bool published = plot_shows_published(plot->spec, trace);
            if (published || plot_count_shown(plot->spec, trace))
                add_entry(entries, entry_of(trace));
            if (published)
                add_entry(entries, (Entry){g_strdup("Published"), {.reference = PUBLISHED}});
        }
    }
    return entries;
}

static guint count_measured(const Plot *plot, guint first, guint count) {
    g_autoptr(GArray) entries = entries_of(plot, first, count);
    guint measured = 0;
    for (guint i = 0; i < entries->len; i++)
        measured += !g_array_index(entries, Entry, i).sample.reference;
    return measured;
}

bool legend_is_shared(const Plot *plot) {
    guint apart = 0;
    for (guint i = 0; i < plot->panels->len; i++)
        apart += count_measured(plot, i, 1);
    return plot->panels->len == 1 || count_measured(plot, 0, plot->panels->len) < apart;
}

static double column_width(const GArray *entries, guint first, guint rows) {
    double widest = 0;
    for (guint i = first; i < MIN(first + rows, entries->len); i++)
        widest =
            fmax(widest, canvas_text_width(g_array_index(entries, Entry, i).text, FONT_NORMAL));
    return SAMPLE_WIDTH + SAMPLE_GAP + widest;
}

static double total_width(const GArray *entries, guint rows) {
    double width = -COLUMN_GAP;
    for (guint first = 0; first < entries->len; first += rows)
        width += column_width(entries, first, rows) + COLUMN_GAP;
    return width;
}

double legend_draw(Page *page, const Plot *plot, guint first, guint count, Box box) {
    g_autoptr(GArray) entries = entries_of(plot, first, count);
    guint rows = 1;
    while (rows < entries->len && total_width(entries, rows) > box.width)
        rows++;
    double left = box.left + fmax(0, box.width - total_width(entries, rows)) / 2;
    double inset = (canvas_text_height("x", FONT_NORMAL, box.width) - SAMPLE_HEIGHT) / 2;
    double height = 0, depth = 0;
    for (guint i = 0; i < entries->len; i++) {
        if (i && i % rows == 0) {
            left += column_width(entries, i - rows, rows) + COLUMN_GAP;
            depth = 0;
        }
        const Entry *entry = &g_array_index(entries, Entry, i);
        Box sample = {left, box.top + depth + inset, SAMPLE_WIDTH, SAMPLE_HEIGHT};
        if (entry->sample.reference == PUBLISHED)
            marks_published_sample(page->lettering, sample);
        else
            marks_sample(page->lettering, page->samples, &entry->sample, sample);
        double indent = SAMPLE_WIDTH + SAMPLE_GAP;
        depth += canvas_text(page->lettering, entry->text, FONT_NORMAL, TEXT_LEFT,
                             (Box){left + indent, box.top + depth, box.width - indent, 0});
        height = fmax(height, depth);
    }
    return height;
}
