/* From the command line's configs and folders to plans. */
#pragma once

#include "plan/plan.h"

/* Of Plan. A folder stands for the .ini files below it, in the order of their names. */
GPtrArray *plans_read(char *const *paths, char *const *overrides, GError **error);

/* The configs in a folder and below it (of char *), in that order. */
GPtrArray *configs_in(const char *folder, GError **error);
