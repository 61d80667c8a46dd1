#include "figures/grouping.h"

#include "base/text.h"
#include "figures/labels.h"

#include <math.h>

static void group_free(void *pointer) {
    Group *group = pointer;
    g_free(group->name);
    g_ptr_array_unref(group->cells);
    g_free(group);
}

static Group *add_group(GPtrArray *groups) {
    Group *group = g_new0(Group, 1);
    group->cells = g_ptr_array_new();
    g_ptr_array_add(groups, group);
    return group;
}

/* The x of curves names a column of theirs, even if a method has a key of that name. */
static bool is_x_key(const FigureSpec *spec, const char *key) {
    return (spec->type == FIGURE_LINES || spec->type == FIGURE_BARS) &&
           g_ascii_strcasecmp(spec->x, key) == 0;
}

const CellValue *grouping_x_value(const FigureSpec *spec, const StoredCell *cell) {
    const CellValue *value = is_x_key(spec, spec->x) ? cell_value(cell, spec->x) : NULL;
    return value && (spec->type == FIGURE_BARS || !isnan(value->number)) ? value : NULL;
}

const char *grouping_series_text(const FigureSpec *spec, const StoredCell *cell, const char *key) {
    bool along_x = is_x_key(spec, key) && grouping_x_value(spec, cell);
    return along_x && !g_str_equal(key, "method") ? NULL : cell_text(cell, key);
}

static gboolean same_key(const void *first, const void *second) {
    return g_ascii_strcasecmp(first, second) == 0;
}

static bool has_key(GPtrArray *keys, const char *key) {
    return g_ptr_array_find_with_equal_func(keys, key, same_key, NULL);
}

static void add_key(GPtrArray *keys, const char *key) {
    if (*key && !has_key(keys, key))
        g_ptr_array_add(keys, g_ascii_strdown(key, -1));
}

static GPtrArray *keys_new(const char *first, char *const *others) {
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    add_key(keys, first);
    for (; *others; others++)
        add_key(keys, *others);
    return keys;
}

/* Adds the keys that the config sweeps within one method on one data set. */
static void add_swept_keys(GPtrArray *keys, const GPtrArray *cells, GPtrArray *panel_keys) {
    for (guint i = 0; i < cells->len; i++) {
        const StoredCell *cell = cells->pdata[i];
        const StoredCell *first = cells->pdata[0];
        for (guint j = 1;
             !cells_agree(first, cell, "method") || !cells_agree(first, cell, "dataset"); j++)
            first = cells->pdata[j];
        for (guint j = 0; j < cell->values->len; j++) {
            const CellValue *value = cell->values->pdata[j];
            if (value->given && !cells_agree(first, cell, value->key) &&
                !has_key(panel_keys, value->key))
                add_key(keys, value->key);
        }
    }
}

/* A panel's title is also where a lone stand-in is named. */
static bool needs_dataset_panels(const FigureSpec *spec, const GPtrArray *cells,
                                 GPtrArray *series_keys) {
    if (!cells->len || is_x_key(spec, "dataset"))
        return false;
    if (cells_differ(cells, "dataset"))
        return !has_key(series_keys, "dataset");
    return cell_value(cells->pdata[0], "stands_in_for") != NULL;
}

static void append_setting(GString *name, const StoredCell *cell, const char *key,
                           const GPtrArray *cells) {
    g_autofree char *value = label_of_value(cell, key, cells);
    bool speaks_for_itself = words_include("dataset|method|algorithm|solver|retraction", key);
    label_append(name, speaks_for_itself ? value : label_of_key(key));
    if (!speaks_for_itself)
        g_string_append_printf(name, " = %s", value);
}

/* Whether `host` has each value that `cell` has for the keys. */
static bool fits_panel_of(const StoredCell *cell, const StoredCell *host, const GPtrArray *keys) {
    for (guint i = 0; i < keys->len; i++)
        if (cell_value(cell, keys->pdata[i]) && !cells_agree(cell, host, keys->pdata[i]))
            return false;
    return true;
}

/* A cell opens a panel unless it fits that of an earlier or a more specific cell. */
static bool opens_panel(const GPtrArray *cells, guint index, const GPtrArray *keys) {
    const StoredCell *candidate = cells->pdata[index];
    for (guint i = 0; i < cells->len; i++) {
        const StoredCell *other = cells->pdata[i];
        if (fits_panel_of(candidate, other, keys) &&
            (i < index || !fits_panel_of(other, candidate, keys)))
            return false;
    }
    return true;
}

static void find_panels(Grouping *grouping, const GPtrArray *cells, const GPtrArray *keys) {
    for (guint i = 0; i < cells->len; i++) {
        if (!opens_panel(cells, i, keys))
            continue;
        const StoredCell *host = cells->pdata[i];
        Group *panel = add_group(grouping->panels);
        for (guint j = 0; j < cells->len; j++)
            if (fits_panel_of(cells->pdata[j], host, keys))
                g_ptr_array_add(panel->cells, cells->pdata[j]);
        GString *name = g_string_new(NULL);
        for (guint j = 0; j < keys->len; j++)
            if (cell_value(host, keys->pdata[j]))
                append_setting(name, host, keys->pdata[j], cells);
        panel->name = g_string_free(name, false);
    }
}

static bool is_like_series(const FigureSpec *spec, const StoredCell *cell, const Group *series,
                           const char *key) {
    return g_strcmp0(grouping_series_text(spec, cell, key),
                     grouping_series_text(spec, series->cells->pdata[0], key)) == 0;
}

static Group *series_for(Grouping *grouping, const FigureSpec *spec, const StoredCell *cell) {
    const GPtrArray *keys = grouping->series_keys;
    for (guint i = 0; i < grouping->series->len; i++) {
        Group *series = grouping->series->pdata[i];
        guint alike = 0;
        while (alike < keys->len && is_like_series(spec, cell, series, keys->pdata[alike]))
            alike++;
        if (alike == keys->len)
            return series;
    }
    return add_group(grouping->series);
}

static char *series_name(const Grouping *grouping, const FigureSpec *spec, const StoredCell *cell,
                         const GPtrArray *cells) {
    GString *name = g_string_new(NULL);
    for (guint i = 0; i < grouping->series_keys->len; i++) {
        const char *key = grouping->series_keys->pdata[i];
        bool shared = true;
        for (guint j = 0; shared && j < grouping->series->len; j++) {
            const Group *other = grouping->series->pdata[j];
            shared = is_like_series(spec, cell, other, key) ||
                     !grouping_series_text(spec, other->cells->pdata[0], key);
        }
        /* The method's name already tells the algorithm. */
        if (!shared && grouping_series_text(spec, cell, key) && !g_str_equal(key, "algorithm"))
            append_setting(name, cell, key, cells);
    }
    return g_string_free(name, false);
}

/* False if some series has no setting to be named by, and takes the name of its method. */
static bool find_series(Grouping *grouping, const FigureSpec *spec, const GPtrArray *cells) {
    g_ptr_array_set_size(grouping->series, 0);
    for (guint i = 0; i < cells->len; i++)
        g_ptr_array_add(series_for(grouping, spec, cells->pdata[i])->cells, cells->pdata[i]);
    bool all_named = true;
    for (guint i = 0; i < grouping->series->len; i++) {
        Group *series = grouping->series->pdata[i];
        g_autofree char *name = series_name(grouping, spec, series->cells->pdata[0], cells);
        series->name = g_strdup(*name ? name : cell_text(series->cells->pdata[0], "method"));
        all_named &= *name != '\0';
    }
    return all_named;
}

Grouping *grouping_new(const FigureSpec *spec, const GPtrArray *cells) {
    Grouping *grouping = g_new(Grouping, 1);
    *grouping = (Grouping){.panels = g_ptr_array_new_with_free_func(group_free),
                           .series = g_ptr_array_new_with_free_func(group_free),
                           .series_keys = keys_new("method", spec->series)};
    add_key(grouping->series_keys, spec->colour);
    bool by_dataset = needs_dataset_panels(spec, cells, grouping->series_keys);
    g_autoptr(GPtrArray) panel_keys = keys_new(by_dataset ? "dataset" : "", spec->panel);
    add_swept_keys(grouping->series_keys, cells, panel_keys);

    find_panels(grouping, cells, panel_keys);
    /* Where each method has a panel, like settings are one series across them. */
    if (has_key(panel_keys, "method")) {
        g_ptr_array_remove_index(grouping->series_keys, 0);
        grouping->across_methods = find_series(grouping, spec, cells);
        if (!grouping->across_methods)
            g_ptr_array_insert(grouping->series_keys, 0, g_strdup("method"));
    }
    if (!grouping->across_methods)
        find_series(grouping, spec, cells);
    return grouping;
}

void grouping_free(Grouping *grouping) {
    g_ptr_array_unref(grouping->panels);
    g_ptr_array_unref(grouping->series);
    g_ptr_array_unref(grouping->series_keys);
    g_free(grouping);
}
