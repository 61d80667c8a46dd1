/* Which sections and keys a config may have. */
#pragma once

#include "common/ini_file.h"
#include "kinds/kind.h"

/* Ends with NULL. */
extern const char *const section_types[];

/* Those whose keys make up a problem. */
extern const char *const problem_sections[];

extern const Param use_params[];

/* The kind that [experiment] names. */
const Kind *config_kind(const IniFile *file, GError **error);

/* The method that a named [method] section runs. */
const Method *section_method(const IniSection *section, const Kind *kind, GError **error);

/* The tables (of Param) for a named [method] section, with an outside method's own keys, which
 * include those of the unnamed section. */
GPtrArray *method_tables(const IniFile *file, const IniSection *section, const Kind *kind,
                         const Method *method);

/* The named sections (of IniSection) of a type, in the file's order. */
GPtrArray *named_sections(const IniFile *file, const char *type);

/* Refuses an unknown section, method or key, naming the nearest valid one. */
bool check_names(const IniFile *file, const Kind *kind, GError **error);

/* Adds each table's key names to `names`, unless they are there. */
void add_key_names(GPtrArray *names, const GPtrArray *tables);
