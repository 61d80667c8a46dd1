#include "plan/section_sweeps.h"

#include "base/text.h"
#include "plan/sections.h"

static const IniEntry *own_entry(const IniFile *file, const char *type, const char *name,
                                 const char *key) {
    return ini_section_find(ini_file_find(file, type, name), key);
}

bool sweep_tie_section(Sweep *sweep, const IniFile *file, const char *type, const char *name,
                       GError **error) {
    const IniEntry *entry = inherited_entry(file, type, name, "together");
    return !entry || sweep_tie(sweep, entry, !own_entry(file, type, name, "together"), error);
}

bool sweep_add_keys(Sweep *sweep, const Param *table, const IniFile *file, const char *type,
                    const char *name, GError **error) {
    for (const Param *param = table; param && param->name; param++)
        if (!sweep_add_key(sweep, param, inherited_entry(file, type, name, param->name),
                           !own_entry(file, type, name, param->name), error))
            return false;
    return true;
}

bool add_problem_keys(Sweep *sweep, const IniFile *file, const Kind *kind, const char *name,
                      GError **error) {
    for (const ParamGroup *group = kind->groups; group->section; group++)
        if (!sweep_add_keys(sweep, group->params, file, group->section, name, error))
            return false;
    return true;
}

bool add_variant_keys(Sweep *sweep, const IniFile *file, const Kind *kind,
                      const IniSection *section, GError **error) {
    const Method *method = section_method(section, kind, NULL);
    g_autoptr(GPtrArray) tables = method_tables(file, section, kind, method);
    for (guint t = 0; t < tables->len; t++)
        if (!sweep_add_keys(sweep, tables->pdata[t], file, "method", section->name, error))
            return false;
    const IniEntry *tune = inherited_entry(file, "method", section->name, "tune");
    if (!tune || method_is_identity(method) || g_ascii_strcasecmp(tune->value, "none") == 0)
        return true;
    /* The unnamed section's keys are for the methods that have them. */
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    add_key_names(names, tables);
    g_auto(GStrv) keys = split_list(tune->value);
    g_autoptr(GString) known = g_string_new(NULL);
    for (char **key = keys; *key; key++)
        if (ini_section_find(section, "tune") || names_include(names, *key) ||
            !ini_section_find(ini_file_find(file, "method", ""), *key))
            g_string_append_printf(known, "%s%s", known->len ? "," : "", *key);
    return known->len == 0 ||
           sweep_tune(sweep, &(IniEntry){tune->key, known->str, tune->origin}, error);
}
