#include "plan/figure_keys.h"

#include "base/text.h"
#include "plan/sections.h"
#include "plan/vocabulary.h"
#include "settings/values.h"

#include <string.h>

const Param figure_params[] = {
    {"type", PARAM_WORD, NULL, .help = "by default, what suits x",
     .words = "lines|curves|bars|shapes"},
    {"x", PARAM_TEXT, NULL, .help = "a key, dataset or method; for curves, step or seconds"},
    {"y", PARAM_TEXT, NULL, .help = "a metric, then any to draw as reference lines"},
    {"series", PARAM_TEXT, NULL, .help = "the keys that tell lines apart"},
    {"panel", PARAM_TEXT, NULL, .help = "the keys that tell panels apart"},
    {"only", PARAM_TEXT, NULL, .help = "KEY=VALUE, ...: the settings to draw"},
    {"colour", PARAM_TEXT, NULL, .help = "a key to colour by, in place of the method"},
    {"dots", PARAM_TEXT, NULL, .help = "shapes to draw as points"},
    {"outlines", PARAM_TEXT, NULL, .help = "shapes to draw as closed curves"},
    {"log", PARAM_WORD, NULL, .help = "the logarithmic axes", .words = "x|y|xy"},
    {"xrange", PARAM_TEXT, NULL, .help = "LOW:HIGH; either may be empty"},
    {"yrange", PARAM_TEXT, NULL, .help = "the same for y"},
    {"percent", PARAM_WORD, NULL, .help = "show y times 100", .words = "no|yes"},
    {"legend", PARAM_WORD, NULL, .help = "whether to draw one", .words = "auto|none"},
    {"intervals", PARAM_WORD, NULL, .help = "whether to draw bands and error bars",
     .words = "yes|no"},
    {"published", PARAM_WORD, NULL, .help = "whether to draw the [published] values",
     .words = "yes|no"},
    {"title", PARAM_TEXT, NULL, .help = "above the plot"},
    {"xlabel", PARAM_TEXT, NULL, .help = "in place of x's name"},
    {"ylabel", PARAM_TEXT, NULL, .help = "in place of y's name"},
    {0},
};

typedef struct {
    Plan *plan;
    const IniSection *section;
    const Vocabulary *vocabulary;
    const char *type;
} Figure;

static const IniEntry *entry_of(const Figure *figure, const char *key) {
    return inherited_entry(figure->plan->file, "figure", figure->section->name, key);
}

static void keep(const Figure *figure, const char *key, const char *value) {
    plan_keep_key(figure->plan, "figure", figure->section->name, key, value);
}

static bool is_time(const char *x) {
    return !g_ascii_strcasecmp(x, "step") || !g_ascii_strcasecmp(x, "seconds");
}

static const char *default_type(const Figure *figure) {
    const IniEntry *x = entry_of(figure, "x");
    if (entry_of(figure, "dots") || entry_of(figure, "outlines"))
        return "shapes";
    if (!x)
        return "bars";
    g_autofree char *key = g_ascii_strdown(x->value, -1);
    return is_time(key)                                           ? "curves"
           : names_include(figure->vocabulary->numeric_keys, key) ? "lines"
                                                                  : "bars";
}

static bool check_x(const Figure *figure, const IniEntry *entry, const char *x, GError **error) {
    const Vocabulary *vocabulary = figure->vocabulary;
    if (g_str_equal(figure->type, "curves"))
        return is_time(x) ||
               fail_input(error, "%s: the x of curves is step or seconds", entry->origin);
    const GPtrArray *names =
        g_str_equal(figure->type, "lines") ? vocabulary->numeric_keys : vocabulary->keys;
    return names_include(names, x) || refuse_name(entry->origin, "key for x", x, names, error);
}

/* The value to store, with names in their own letter case; NULL if it is refused. */
static char *checked_value(const Figure *figure, const IniEntry *entry, GError **error) {
    const Vocabulary *vocabulary = figure->vocabulary;
    const char *key = entry->key;
    const Param *param = param_find(figure_params, key);
    g_autoptr(GPtrArray) values = values_parse(param, entry->value, entry->origin, error);
    if (!values)
        return NULL;
    g_autofree char *lowered = g_ascii_strdown(entry->value, -1);
    bool ok = true;
    if (values->len > 1 || (words_include("x|colour", key) && strchr(lowered, ',')))
        ok = fail_input(error, "%s: '%s' takes one value", entry->origin, key);
    else if (g_str_equal(key, "only"))
        return checked_filter(figure->plan, vocabulary, entry, error);
    else if (g_str_equal(key, "x"))
        ok = check_x(figure, entry, lowered, error);
    else if (g_str_equal(key, "y"))
        ok = check_listed(lowered, "metric", vocabulary->metrics, entry->origin, error);
    else if (words_include("series|panel|colour", key))
        ok = check_listed(lowered, "key", vocabulary->keys, entry->origin, error);
    else if (words_include("dots|outlines", key))
        ok = check_listed(lowered, "shape", vocabulary->shapes, entry->origin, error);
    else if (words_include("xrange|yrange", key))
        ok = check_interval(entry, error);
    else if (param->type == PARAM_TEXT)
        return g_strdup(entry->value);
    return ok ? g_steal_pointer(&lowered) : NULL;
}

static bool check_axis(const Figure *figure, const char *axis, GError **error) {
    g_autofree char *range_key = g_strconcat(axis, "range", NULL);
    const IniEntry *range = entry_of(figure, range_key), *log = entry_of(figure, "log");
    g_autofree char *log_axes = g_ascii_strdown(log ? log->value : "", -1);
    bool is_log = log && strstr(log_axes, axis);
    if (is_log && g_str_equal(figure->type, "shapes"))
        return fail_input(error, "%s: shapes have no log axes", log->origin);
    if ((is_log || range) && *axis == 'x' && g_str_equal(figure->type, "bars"))
        return fail_input(error, "%s: the x of bars has no scale", (range ? range : log)->origin);
    if (is_log && range && *range->value != ':' && g_ascii_strtod(range->value, NULL) <= 0)
        return fail_input(error, "%s: a log axis must start above 0", range->origin);
    return true;
}

static bool keep_defaults(const Figure *figure, GError **error) {
    const char *type = figure->type;
    if (!entry_of(figure, "type"))
        keep(figure, "type", type);
    if (g_str_equal(type, "shapes"))
        return entry_of(figure, "dots") || entry_of(figure, "outlines") ||
               fail_input(error, "%s: shapes need 'dots' or 'outlines'", figure->section->origin);
    if (!entry_of(figure, "y"))
        keep(figure, "y", figure->plan->kind->metrics[0]);
    if (entry_of(figure, "x"))
        return true;
    if (g_str_equal(type, "lines"))
        return fail_input(error, "%s: lines need the key 'x'", figure->section->origin);
    keep(figure, "x", g_str_equal(type, "curves") ? "step" : "dataset");
    return true;
}

static bool add_figure(Figure figure, GError **error) {
    const IniEntry *type = entry_of(&figure, "type");
    g_autofree char *given_type = type ? g_ascii_strdown(type->value, -1) : NULL;
    figure.type = type ? given_type : default_type(&figure);
    for (const Param *param = figure_params; param->name; param++) {
        const IniEntry *entry = entry_of(&figure, param->name);
        if (!entry)
            continue;
        g_autofree char *value = checked_value(&figure, entry, error);
        if (!value)
            return false;
        keep(&figure, param->name, value);
    }
    return check_axis(&figure, "x", error) && check_axis(&figure, "y", error) &&
           keep_defaults(&figure, error);
}

bool add_figure_keys(Plan *plan, const Vocabulary *vocabulary, GError **error) {
    g_autoptr(GPtrArray) sections = named_sections(plan->file, "figure");
    for (guint i = 0; i < sections->len; i++)
        if (!add_figure((Figure){plan, sections->pdata[i], vocabulary, NULL}, error))
            return false;
    return true;
}
