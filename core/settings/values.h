/* The values that a key's text stands for: one, a list `a, b`, or ranges `start:step:stop` and
 * `start:xFACTOR:stop`. */
#pragma once

#include "settings/settings.h"

enum { MAX_TRIALS = 1000000 };

/* Of Value. `origin` is NULL for a default, and must outlive the values. */
GPtrArray *values_parse(const Param *param, const char *text, const char *origin, GError **error);
/* The same, for a list in which a value may come again. */
GPtrArray *values_parse_repeating(const Param *param, const char *text, const char *origin,
                                  GError **error);
