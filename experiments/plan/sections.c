#include "plan/sections.h"

#include "base/text.h"
#include "outside/outside.h"
#include "plan/claim_keys.h"
#include "plan/experiment_keys.h"
#include "plan/figure_keys.h"
#include "plan/published_keys.h"
#include "settings/ties.h"
#include "settings/values.h"

const char *const section_types[] = {"experiment", "data",  "constraints", "score", "method",
                                     "figure",     "claim", "published",   NULL};

const char *const problem_sections[] = {"data", "constraints", "score", NULL};

const Param use_params[] = {
    {"use", PARAM_TEXT, NULL, .help = "the method to run; the section's name by default"},
    {0},
};

GPtrArray *named_sections(const IniFile *file, const char *type) {
    GPtrArray *sections = g_ptr_array_new();
    for (guint i = 0; i < file->sections->len; i++) {
        IniSection *section = file->sections->pdata[i];
        if (g_str_equal(section->type, type) && *section->name)
            g_ptr_array_add(sections, section);
    }
    return sections;
}

/* The tables (of Param) for sections of a type. */
static GPtrArray *section_tables(const char *type, const Kind *kind) {
    GPtrArray *tables = g_ptr_array_new();
    if (g_str_equal(type, "experiment"))
        g_ptr_array_add(tables, (Param *)experiment_params);
    if (g_str_equal(type, "figure"))
        g_ptr_array_add(tables, (Param *)figure_params);
    if (g_str_equal(type, "claim"))
        g_ptr_array_add(tables, (Param *)claim_params);
    if (g_str_equal(type, "published"))
        g_ptr_array_add(tables, (Param *)published_params);
    for (const ParamGroup *group = kind->groups; group->section; group++)
        if (g_str_equal(group->section, type))
            g_ptr_array_add(tables, (Param *)group->params);
    return tables;
}

/* A table of one key, kept until the program ends. */
static Param *own_key(const char *key) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    const char *name = g_intern_string(key);
    Param table[] = {{name, PARAM_ANY, .help = "", .min = -G_MAXDOUBLE, .max = G_MAXDOUBLE}, {0}};
    if (!g_hash_table_contains(known, name))
        g_hash_table_insert(known, (char *)name, g_memdup2(table, sizeof table));
    return g_hash_table_lookup(known, name);
}

/* Any other is then refused as unknown. */
static bool can_be_own_key(const char *key) {
    return g_regex_match_simple("^[a-z_][a-z0-9_]{0,28}$", key, 0, 0) &&
           !words_include("use|together|kind|dataset|method|algorithm|step|seconds|stands_in_for",
                          key);
}

/* A key past the limit is left out, and then refused as unknown. */
static void add_own_keys(GPtrArray *tables, const IniSection *section) {
    enum { MOST_KEYS = 60 };
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    add_key_names(names, tables);
    for (guint i = 0; section && i < section->entries->len && names->len < MOST_KEYS; i++) {
        char *key = ((IniEntry *)section->entries->pdata[i])->key;
        if (!names_include(names, key) && can_be_own_key(key)) {
            g_ptr_array_add(tables, own_key(key));
            g_ptr_array_add(names, key);
        }
    }
}

GPtrArray *method_tables(const IniFile *file, const IniSection *section, const Kind *kind,
                         const Method *method) {
    GPtrArray *tables = estimator_tables(kind->learner, method);
    if (method == &outside_method) {
        add_own_keys(tables, section);
        add_own_keys(tables, ini_file_find(file, "method", ""));
    }
    return tables;
}

GPtrArray *config_methods(void) {
    GPtrArray *methods = g_ptr_array_new();
    for (const Method *const *method = all_methods; *method; method++)
        g_ptr_array_add(methods, (Method *)*method);
    g_ptr_array_add(methods, (Method *)&outside_method);
    return methods;
}

const Method *config_method(const char *name) {
    return g_ascii_strcasecmp(name, outside_method.name) ? method_find(name) : &outside_method;
}

const Method *section_method(const IniSection *section, const Kind *kind, GError **error) {
    const IniEntry *use = ini_section_find(section, "use");
    const char *name = use ? use->value : section->name;
    const char *origin = use ? use->origin : section->origin;
    const IniEntry *command = ini_section_find(section, "command");
    const Method *method = command && !use ? &outside_method : config_method(name);
    if (method == &outside_method && !command) {
        fail_input(error, "%s: an outside method needs the key 'command'", origin);
        return NULL;
    }
    if (method && words_include(method->kinds, kind->name))
        return method;
    if (method) {
        fail_input(error, "%s: the method '%s' is for kind %s, not %s", origin, method->name,
                   method->kinds, kind->name);
        return NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Method *const *known = all_methods; *known; known++)
        if (words_include((*known)->kinds, kind->name))
            g_ptr_array_add(names, (char *)(*known)->name);
    g_autofree char *suggestion = suggest_name(name, names);
    fail_input(error, "%s: unknown method '%s'; %s%s", origin, name, suggestion,
               use ? "" : ". A name of your own needs 'use = METHOD' or 'command = ...'");
    return NULL;
}

static bool check_keys(const IniSection *section, const GPtrArray *names, GError **error) {
    for (guint i = 0; i < section->entries->len; i++) {
        const IniEntry *entry = section->entries->pdata[i];
        if (!names_include(names, entry->key))
            return refuse_name(entry->origin, "key", entry->key, names, error);
    }
    return true;
}

/* A key of the unnamed [method] must suit one of the named ones. */
static bool add_method_keys(GPtrArray *names, const IniFile *file, const IniSection *section,
                            const Kind *kind, GError **error) {
    g_autoptr(GPtrArray) sections = named_sections(file, "method");
    for (guint i = 0; i < sections->len; i++) {
        if (*section->name && sections->pdata[i] != section)
            continue;
        const Method *method = section_method(sections->pdata[i], kind, error);
        if (!method)
            return false;
        g_autoptr(GPtrArray) tables = method_tables(file, sections->pdata[i], kind, method);
        if (*section->name)
            g_ptr_array_add(tables, (Param *)use_params);
        add_key_names(names, tables);
    }
    return true;
}

/* A problem's keys may go together across its sections. */
static bool check_problem_ties(const IniSection *section, const Kind *kind, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const char *const *type = problem_sections; *type; type++) {
        g_autoptr(GPtrArray) tables = section_tables(*type, kind);
        add_key_names(names, tables);
    }
    return ties_check_names(ini_section_find(section, "together"), names, error);
}

static bool check_section(const IniFile *file, const IniSection *section, const Kind *kind,
                          GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *type = section->type;
    bool is_method = g_str_equal(type, "method"),
         is_problem = g_strv_contains(problem_sections, type);
    if (is_method || is_problem)
        g_ptr_array_add(names, (char *)together_params->name);
    if (is_method)
        return add_method_keys(names, file, section, kind, error) &&
               check_keys(section, names, error) &&
               ties_check_names(ini_section_find(section, "together"), names, error);
    g_autoptr(GPtrArray) tables = section_tables(type, kind);
    if (tables->len == 0)
        return fail_input(error, "%s: kind %s has no section [%s]", section->origin, kind->name,
                          type);
    g_autoptr(GPtrArray) named = named_sections(file, type);
    if (words_include("figure|claim|published", type) && named->len == 0 &&
        !g_str_has_prefix(section->origin, "--set "))
        return fail_input(error, "%s: this section needs a name, as in [%s mine]", section->origin,
                          type);
    bool follows_data = g_str_equal(type, "constraints") || g_str_equal(type, "score");
    if (*section->name && follows_data && !ini_file_find(file, "data", section->name))
        return fail_input(error, "%s: [%s %s] needs a section [data %s]", section->origin, type,
                          section->name, section->name);
    add_key_names(names, tables);
    return check_keys(section, names, error) &&
           (!is_problem || check_problem_ties(section, kind, error));
}

static bool check_section_types(const IniFile *file, GError **error) {
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    for (const char *const *type = section_types; *type; type++)
        g_ptr_array_add(types, (char *)*type);
    for (guint i = 0; i < file->sections->len; i++) {
        const IniSection *section = file->sections->pdata[i];
        if (!names_include(types, section->type))
            return refuse_name(section->origin, "section", section->type, types, error);
        if (g_str_equal(section->type, "experiment") && *section->name)
            return fail_input(error, "%s: write [experiment], and 'name = %s' below it",
                              section->origin, section->name);
    }
    return true;
}

bool check_names(const IniFile *file, const Kind *kind, GError **error) {
    g_autoptr(GPtrArray) methods = named_sections(file, "method");
    if (methods->len == 0)
        return fail_input(error, "%s: there is no [method NAME] section", file->path);
    for (guint i = 0; i < file->sections->len; i++)
        if (!check_section(file, file->sections->pdata[i], kind, error))
            return false;
    return true;
}

static bool check_experiment(const IniFile *file, const IniSection *section, GError **error) {
    if (!section)
        return fail_input(error, "%s: there is no [experiment] section", file->path);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Param *param = experiment_params; param->name; param++)
        g_ptr_array_add(names, (char *)param->name);
    return check_keys(section, names, error) &&
           (ini_section_find(section, "kind") ||
            fail_input(error, "%s: [experiment] needs the key 'kind'", section->origin));
}

const Kind *config_kind(const IniFile *file, GError **error) {
    const IniSection *section = ini_file_find(file, "experiment", "");
    if (!check_section_types(file, error) || !check_experiment(file, section, error))
        return NULL;
    const IniEntry *entry = ini_section_find(section, "kind");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Kind *const *kind = all_kinds; *kind; kind++) {
        if (g_ascii_strcasecmp((*kind)->name, entry->value) == 0)
            return *kind;
        g_ptr_array_add(names, (char *)(*kind)->name);
    }
    refuse_name(entry->origin, "kind", entry->value, names, error);
    return NULL;
}
