#include "plan/published_keys.h"

#include "base/text.h"
#include "plan/sections.h"
#include "settings/values.h"

const Param published_params[] = {
    {"only", PARAM_TEXT, NULL, .help = "KEY=VALUE, ...: the settings that the values are for"},
    {"metric", PARAM_TEXT, NULL, .help = "the kind's main one by default"},
    {"x", PARAM_TEXT, NULL, .help = "the key along which the values run"},
    {"at", PARAM_TEXT, NULL, .help = "its value for each of them"},
    {"values", PARAM_TEXT, NULL, .help = "as the metric has them: an error is a fraction"},
    {"error_bars", PARAM_TEXT, NULL, .help = "one for each value"},
    {0},
};

typedef struct {
    Plan *plan;
    const Vocabulary *vocabulary;
    const IniSection *section;
} Series;

static const IniEntry *entry_of(const Series *series, const char *key) {
    return inherited_entry(series->plan->file, "published", series->section->name, key);
}

/* Of Value. */
static GPtrArray *positions(const Series *series, GError **error) {
    const IniEntry *x = entry_of(series, "x"), *at = entry_of(series, "at");
    if (!x || !at) {
        fail_input(error, "%s: 'x' and 'at' go together", series->section->origin);
        return NULL;
    }
    static const Param names = {"at", .type = PARAM_NAME};
    const Param *param = vocabulary_param(series->vocabulary, x->value);
    return values_parse(param ? param : &names, at->value, at->origin, error);
}

static char **numbers(const IniEntry *entry, guint count, GError **error) {
    g_auto(GStrv) items = split_list(entry->value);
    for (char **item = items; *item; item++)
        if (!number_parse(*item, &(double){0})) {
            fail_input(error, "%s: '%s' is not a number", entry->origin, *item);
            return NULL;
        }
    if (g_strv_length(items) == count)
        return g_steal_pointer(&items);
    fail_input(error, "%s: expected %u %s, found %u", entry->origin, count, entry->key,
               g_strv_length(items));
    return NULL;
}

static bool add_value(const Series *series, const char *position, const char *metric,
                      const char *value, GError **error) {
    const IniEntry *only = entry_of(series, "only"), *x = entry_of(series, "x");
    g_autofree char *conditions = g_strconcat(only ? only->value : "", only && x ? ", " : "",
                                              x ? x->value : NULL, "=", position, NULL);
    IniEntry entry = {"only", conditions, only ? only->origin : series->section->origin};
    g_autofree char *filter = checked_filter(series->plan, series->vocabulary, &entry, error);
    if (!filter)
        return false;
    if (plan_find_key(series->plan, "published", filter, metric))
        return fail_input(error, "%s: a second published value for %s", series->section->origin,
                          filter);
    plan_keep_key(series->plan, "published", filter, metric, value);
    return true;
}

static bool add_series(const Series *series, GError **error) {
    const IniEntry *metric = entry_of(series, "metric"), *bars = entry_of(series, "error_bars");
    g_autofree char *name =
        g_ascii_strdown(metric ? metric->value : series->plan->kind->metrics[0], -1);
    if (metric && !names_include(series->vocabulary->metrics, name))
        return refuse_name(metric->origin, "metric", name, series->vocabulary->metrics, error);
    if (!entry_of(series, "values"))
        return fail_input(error, "%s: the key 'values' is missing", series->section->origin);
    g_autoptr(GPtrArray) at = NULL;
    if ((entry_of(series, "x") || entry_of(series, "at")) && !(at = positions(series, error)))
        return false;
    guint count = at ? at->len : 1;
    g_auto(GStrv) values = numbers(entry_of(series, "values"), count, error);
    g_auto(GStrv) errors = values && bars ? numbers(bars, count, error) : NULL;
    if (!values || (bars && !errors))
        return false;
    for (guint i = 0; i < count; i++) {
        g_autofree char *value = g_strjoin(" ", values[i], errors ? errors[i] : NULL, NULL);
        if (!add_value(series, at ? ((Value *)at->pdata[i])->text : NULL, name, value, error))
            return false;
    }
    return true;
}

bool add_published_keys(Plan *plan, const Vocabulary *vocabulary, GError **error) {
    g_autoptr(GPtrArray) sections = named_sections(plan->file, "published");
    for (guint i = 0; i < sections->len; i++)
        if (!add_series(&(Series){plan, vocabulary, sections->pdata[i]}, error))
            return false;
    return true;
}
