/* `together = a, b | c, d`: groups of keys whose lists go in step, in place of their product. */
#pragma once

#include "settings/settings.h"

extern const Param together_params[];

typedef struct {
    char *key;
    guint group; /* from 1 */
    const char *origin;
    bool inherited; /* from the unnamed section, so the key need not be there */
} Tie;

/* An empty array of Tie. */
GArray *ties_new(void);

/* Adds an entry's groups. A key may be in only one. */
bool ties_add(GArray *ties, const Entry *entry, bool inherited, GError **error);

const Tie *ties_find(const GArray *ties, const char *key);

/* Refuses a `together`, unless it is NULL, with a key that is not among `names` (of char *). */
bool ties_check_names(const Entry *entry, const GPtrArray *names, GError **error);
