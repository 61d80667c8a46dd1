#include "plan/section_sweeps.h"

#include "plan/sections.h"

bool add_problem_keys(Sweep *sweep, const IniFile *file, const Kind *kind, const char *name,
                      GError **error) {
    for (const ParamGroup *group = kind->groups; group->section; group++)
        if (!g_str_equal(group->section, "method") &&
            !sweep_add_keys(sweep, group->params, file, group->section, name, error))
            return false;
    return true;
}

bool add_variant_keys(Sweep *sweep, const IniFile *file, const Kind *kind,
                      const IniSection *section, GError **error) {
    const Method *method = section_method(section, kind, NULL);
    g_autoptr(GPtrArray) tables = method_tables(section, kind, method);
    for (guint t = 0; t < tables->len; t++)
        if (!sweep_add_keys(sweep, tables->pdata[t], file, "method", section->name, error))
            return false;
    const IniEntry *tune = inherited_entry(file, "method", section->name, "tune");
    return !tune || method->is_identity || g_ascii_strcasecmp(tune->value, "none") == 0 ||
           sweep_tune(sweep, tune, error);
}
