/* The sweeps that a config's sections describe. */
#pragma once

#include "common/ini_file.h"
#include "kinds/kind.h"
#include "settings/sweep.h"

/* Takes in a section's `together`, before any of the keys that it names. */
bool sweep_tie_section(Sweep *sweep, const IniFile *file, const char *type, const char *name,
                       GError **error);

/* Adds a table's keys, from [TYPE NAME], or else [TYPE], or else their defaults. */
bool sweep_add_keys(Sweep *sweep, const Param *table, const IniFile *file, const char *type,
                    const char *name, GError **error);

/* Those of [data NAME], [constraints NAME] and [score NAME]. */
bool add_problem_keys(Sweep *sweep, const IniFile *file, const Kind *kind, const char *name,
                      GError **error);

/* Those of a named [method] section, with the tuned ones as candidates. */
bool add_variant_keys(Sweep *sweep, const IniFile *file, const Kind *kind,
                      const IniSection *section, GError **error);
