/* --set SECTION.KEY=VALUE, where SECTION is a type (data), a name (polar) or both (method polar).
 * A type alone reaches every section of that type. */
#pragma once

#include "common/ini_file.h"

/* Applies each to the files (of IniFile) that have its section; at least one must. */
bool overrides_apply(GPtrArray *files, char *const *overrides, GError **error);

/* For those of a stored run, which may have been meant for other configs of its command. */
void overrides_apply_again(IniFile *file, char *const *overrides);
