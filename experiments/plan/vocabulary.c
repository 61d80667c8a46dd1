#include "plan/vocabulary.h"

#include "common/text.h"
#include "plan/sections.h"
#include "plan/values.h"

/* The tables (of Param) of the kind and of the config's methods. */
static GPtrArray *tables_of(const Plan *plan) {
    GPtrArray *tables = g_ptr_array_new();
    for (const ParamGroup *group = plan->kind->groups; group->section; group++)
        g_ptr_array_add(tables, (Param *)group->params);
    g_autoptr(GPtrArray) sections = named_sections(plan->file, "method");
    for (guint i = 0; i < sections->len; i++) {
        const Method *method = section_method(sections->pdata[i], plan->kind, NULL);
        g_ptr_array_extend_and_steal(
            tables, method_tables(plan->file, sections->pdata[i], plan->kind, method));
    }
    return tables;
}

static const Param *find_key(const GPtrArray *tables, const char *key) {
    for (guint i = 0; i < tables->len; i++)
        if (param_find(tables->pdata[i], key))
            return param_find(tables->pdata[i], key);
    return NULL;
}

static void add_all(GPtrArray *names, const char *const *more) {
    for (; *more; more++)
        g_ptr_array_add(names, (char *)*more);
}

Vocabulary vocabulary_of(const Plan *plan) {
    Vocabulary vocabulary = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                             g_ptr_array_new(), tables_of(plan)};
    const GPtrArray *tables = vocabulary.tables;
    add_all(vocabulary.keys, (const char *[]){"dataset", "method", "algorithm", NULL});
    add_key_names(vocabulary.keys, tables);
    g_ptr_array_remove(vocabulary.keys, (char *)find_key(tables, "source")->name);
    for (guint i = 0; i < vocabulary.keys->len; i++) {
        const Param *param = find_key(tables, vocabulary.keys->pdata[i]);
        if (param &&
            (param->type == PARAM_INTEGER || param->type == PARAM_REAL || param->type == PARAM_ANY))
            g_ptr_array_add(vocabulary.numeric_keys, (char *)param->name);
    }
    if (names_include(vocabulary.keys, "rank")) {
        g_ptr_array_add(vocabulary.keys, "data.rank");
        g_ptr_array_add(vocabulary.numeric_keys, "data.rank");
    }
    kind_add_metrics(plan->kind, vocabulary.metrics);
    add_all(vocabulary.shapes, plan->kind->shapes);
    return vocabulary;
}

void vocabulary_clear(Vocabulary *vocabulary) {
    g_ptr_array_unref(vocabulary->keys);
    g_ptr_array_unref(vocabulary->numeric_keys);
    g_ptr_array_unref(vocabulary->metrics);
    g_ptr_array_unref(vocabulary->shapes);
    g_ptr_array_unref(vocabulary->tables);
}

const Param *vocabulary_param(const Vocabulary *vocabulary, const char *key) {
    return find_key(vocabulary->tables, key);
}

bool check_interval(const IniEntry *entry, GError **error) {
    return interval_parse(entry->value, &(double){-G_MAXDOUBLE}, &(double){G_MAXDOUBLE}) ||
           fail_input(error, "%s: bad value for '%s': expected LOW:HIGH, with LOW below HIGH",
                      entry->origin, entry->key);
}

bool check_listed(const char *list, const char *what, const GPtrArray *names, const char *origin,
                  GError **error) {
    g_auto(GStrv) items = split_list(list);
    for (char **item = items; *item; item++)
        if (!names_include(names, *item))
            return refuse_name(origin, what, *item, names, error);
    return true;
}

static char *method_spelling(const Plan *plan, const char *name, const char *origin,
                             GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < plan->variants->len; i++) {
        const char *known = g_array_index(plan->variants, Variant, i).name;
        if (g_ascii_strcasecmp(known, name) == 0)
            return g_strdup(known);
        if (!names_include(names, known))
            g_ptr_array_add(names, (char *)known);
    }
    refuse_name(origin, "method", name, names, error);
    return NULL;
}

static char *value_spelling(const Plan *plan, const Vocabulary *vocabulary, const char *key,
                            const char *text, const char *origin, GError **error) {
    if (g_str_equal(key, "method"))
        return method_spelling(plan, text, origin, error);
    const Param *param = vocabulary_param(vocabulary, key);
    if (!param)
        return g_strdup(text);
    g_autoptr(GPtrArray) values = values_parse(param, text, origin, error);
    if (values && values->len > 1)
        fail_input(error, "%s: a filter takes one value after each '%s='", origin, key);
    return values && values->len == 1 ? g_strdup(((Value *)values->pdata[0])->text) : NULL;
}

char *checked_filter(const Plan *plan, const Vocabulary *vocabulary, const IniEntry *entry,
                     GError **error) {
    g_autoptr(GString) filter = g_string_new(NULL);
    g_auto(GStrv) items = split_list(entry->value);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) sides = g_strsplit(*item, "=", 2);
        if (g_strv_length(sides) != 2) {
            fail_input(error, "%s: expected KEY=VALUE, found '%s'", entry->origin, *item);
            return NULL;
        }
        g_autofree char *key = g_ascii_strdown(g_strstrip(sides[0]), -1);
        if (!check_listed(key, "key", vocabulary->keys, entry->origin, error))
            return NULL;
        g_autofree char *value =
            value_spelling(plan, vocabulary, key, g_strstrip(sides[1]), entry->origin, error);
        if (!value)
            return NULL;
        g_string_append_printf(filter, "%s%s=%s", filter->len ? ", " : "", key, value);
    }
    return g_strdup(filter->str);
}
