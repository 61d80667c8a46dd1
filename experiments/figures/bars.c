#include "figures/bars.h"

#include "figures/labels.h"

static void collect_bars(const FigureSpec *spec, const Panel *panel, const char *value,
                         GPtrArray *bars) {
    for (guint i = 0; i < panel->traces->len; i++) {
        const Trace *trace = panel->traces->pdata[i];
        for (guint j = 0; trace->mark == MARK_BARS && j < trace->points->len; j++)
            if (g_str_equal(cell_text(trace_point(trace, j)->cell, spec->x), value))
                g_ptr_array_add(bars, trace_point(trace, j));
    }
}

void bars_arrange(const FigureSpec *spec, const GPtrArray *cells, Panel *panel) {
    const double group_width = 0.8;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    guint most_bars = 1;
    for (guint i = 0; i < cells->len; i++) {
        const CellValue *value = grouping_x_value(spec, cells->pdata[i]);
        if (!value || !g_hash_table_add(seen, value->text))
            continue;
        GPtrArray *bars = g_ptr_array_new();
        collect_bars(spec, panel, value->text, bars);
        most_bars = MAX(most_bars, bars->len);
        g_ptr_array_add(groups, bars);
        g_ptr_array_add(panel->categories, label_of_value(cells->pdata[i], value->key, cells));
    }
    panel->bar_width = group_width / most_bars;
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *bars = groups->pdata[i];
        for (guint j = 0; j < bars->len; j++)
            ((Point *)bars->pdata[j])->x = i + 1 + (j - (bars->len - 1) / 2.0) * panel->bar_width;
    }
}
