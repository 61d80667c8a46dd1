/* The sweeps that a config's sections describe. */
#pragma once

#include "kinds/kind.h"
#include "settings/sweep.h"

/* Those of [data NAME], [constraints NAME] and [score NAME]. */
bool add_problem_keys(Sweep *sweep, const IniFile *file, const Kind *kind, const char *name,
                      GError **error);

/* Those of a named [method] section, with the tuned ones as candidates. */
bool add_variant_keys(Sweep *sweep, const IniFile *file, const Kind *kind,
                      const IniSection *section, GError **error);
