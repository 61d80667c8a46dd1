/* From the command line's configs and folders to plans. */
#pragma once

#include "plan/plan.h"

/* Of Plan. A folder stands for the .ini files below it, in the order of their names. */
GPtrArray *plans_read(char *const *paths, char *const *overrides, GError **error);

/* The configs in a folder and below it (of char *), in that order. */
GPtrArray *configs_in(const char *folder, GError **error);

/* The paths of the shipped experiments with these names, as "meyer2011-fig4", or in these groups,
 * as "meyer2011". With no names, the two papers' and those beyond them. */
char **shipped_configs(char *const *names, GError **error);
