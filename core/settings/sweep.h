/* The product of keys' values. A key is dropped wherever its `when` does not hold, so it adds no
 * trials there. */
#pragma once

#include "common/ini_file.h"
#include "settings/settings.h"

typedef struct Sweep Sweep;

Sweep *sweep_new(void);
void sweep_free(Sweep *sweep);

/* Takes in a section's `together`, before any of the keys that it names. */
bool sweep_tie(Sweep *sweep, const IniFile *file, const char *type, const char *name,
               GError **error);
/* After the keys and their tuning: refuses lists that cannot go in step. */
bool sweep_check_ties(const Sweep *sweep, GError **error);

/* Adds a table's keys, from [TYPE NAME], or else [TYPE], or else their defaults. A key comes after
 * the one that its `when` names. */
bool sweep_add_keys(Sweep *sweep, const Param *table, const IniFile *file, const char *type,
                    const char *name, GError **error);

/* Turns the lists of the keys that `entry` names into candidates, which add no trials. */
bool sweep_tune(Sweep *sweep, const IniEntry *entry, GError **error);

/* Counts without storing, and stops counting once past `most`. */
size_t sweep_count(const Sweep *sweep, size_t most);

/* Of Settings, owned by the sweep. The last key varies fastest. */
const GArray *sweep_expand(Sweep *sweep);

/* After expanding: adds to `notes` a line for each key that its own section gives in vain. */
void sweep_note_unused(const Sweep *sweep, GPtrArray *notes);

/* The entry in [TYPE NAME], or else in [TYPE]. */
const IniEntry *inherited_entry(const IniFile *file, const char *type, const char *name,
                                const char *key);
