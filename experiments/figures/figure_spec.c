#include "figures/figure_spec.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static void spec_free(void *pointer) {
    FigureSpec *spec = pointer;
    GStrv lists[] = {spec->y, spec->series, spec->panel, spec->only, spec->dots, spec->outlines};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_hash_table_unref(spec->keys);
    g_free(spec->experiment);
    g_free(spec->name);
    g_free(spec);
}

static const char *text_of(const FigureSpec *spec, const char *key) {
    const char *text = g_hash_table_lookup(spec->keys, key);
    return text ? text : "";
}

static GStrv split_and_strip(const char *text, const char *separator) {
    GStrv items = g_strsplit(text, separator, -1);
    for (GStrv item = items; *item; item++)
        g_strstrip(*item);
    return items;
}

static GStrv list_of(const FigureSpec *spec, const char *key) {
    return split_and_strip(text_of(spec, key), ",");
}

/* A limit that a log axis cannot show is left to the data. */
static double limit_of(const char *text, bool log) {
    double limit = NAN;
    return number_parse(text, &limit) && (!log || limit > 0) ? limit : NAN;
}

static AxisSpec axis_of(const FigureSpec *spec, char letter, const char *label, const char *range) {
    bool has_scale = spec->type != FIGURE_SHAPES && (spec->type != FIGURE_BARS || letter == 'y');
    bool log = has_scale && strchr(text_of(spec, "log"), letter);
    AxisSpec axis = {g_hash_table_lookup(spec->keys, label), log, NAN, NAN};
    g_auto(GStrv) limits = split_and_strip(text_of(spec, range), ":");
    if (g_strv_length(limits) == 2) {
        axis.low = limit_of(limits[0], log);
        axis.high = limit_of(limits[1], log);
    }
    return axis;
}

static bool interpret_keys(FigureSpec *spec) {
    static const char *const types[] = {"lines", "curves", "bars", "shapes"};
    size_t type = 0;
    while (type < G_N_ELEMENTS(types) && !g_str_equal(types[type], text_of(spec, "type")))
        type++;
    if (type == G_N_ELEMENTS(types))
        return false;
    spec->type = (FigureType)type;
    spec->x = text_of(spec, "x");
    spec->colour = text_of(spec, "colour");
    spec->title = text_of(spec, "title");
    spec->y = list_of(spec, "y");
    spec->series = list_of(spec, "series");
    spec->panel = list_of(spec, "panel");
    spec->only = list_of(spec, "only");
    spec->dots = list_of(spec, "dots");
    spec->outlines = list_of(spec, "outlines");
    spec->x_axis = axis_of(spec, 'x', "xlabel", "xrange");
    spec->y_axis = axis_of(spec, 'y', "ylabel", "yrange");
    spec->percent = g_ascii_strcasecmp(text_of(spec, "percent"), "yes") == 0;
    spec->legend = g_ascii_strcasecmp(text_of(spec, "legend"), "none") != 0;
    spec->intervals = g_ascii_strcasecmp(text_of(spec, "intervals"), "no") != 0;
    spec->published = (spec->type == FIGURE_LINES || spec->type == FIGURE_BARS) &&
                      g_ascii_strcasecmp(text_of(spec, "published"), "no") != 0;
    return spec->type == FIGURE_SHAPES || (*spec->x && spec->y[0]);
}

GPtrArray *figure_specs_read(Database *database, const char *experiment, GError **error) {
    static const char sql[] =
        "SELECT name, key, value FROM latest_runs JOIN section_keys ON run = latest_runs.id"
        " WHERE experiment = ? AND type = 'figure'"
        " ORDER BY min(section_keys.rowid) OVER (PARTITION BY name)";
    g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func(spec_free);
    FigureSpec *spec = NULL;
    for (sqlite3_stmt *row = database_query(database, sql, "s", experiment);
         database_next(database, row);) {
        if (!spec || !g_str_equal(spec->name, column_text(row, 0))) {
            spec = g_new0(FigureSpec, 1);
            spec->experiment = g_strdup(experiment);
            spec->name = g_strdup(column_text(row, 0));
            spec->keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
            g_ptr_array_add(specs, spec);
        }
        g_hash_table_insert(spec->keys, g_strdup(column_text(row, 1)),
                            g_strdup(column_text(row, 2)));
    }
    if (!database_check(database, error))
        return NULL;
    for (guint i = 0; i < specs->len; i++) {
        spec = specs->pdata[i];
        if (!interpret_keys(spec)) {
            fail_input(error, "%s: [figure %s] of %s lacks a known type, an x or a y",
                       database_path(database), spec->name, experiment);
            return NULL;
        }
    }
    return g_steal_pointer(&specs);
}
