/* The product of keys' values. A key is dropped wherever its `when` does not hold, so it adds no
 * trials there. */
#pragma once

#include "settings/settings.h"

typedef struct Sweep Sweep;

Sweep *sweep_new(void);
void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

/* Takes in a `together`, before any of the keys that it names. An inherited entry is meant for
 * several sweeps, so it need not apply to this one. */
bool sweep_tie(Sweep *sweep, const Entry *together, bool inherited, GError **error);
/* After the keys and their tuning: refuses lists that cannot go in step. */
bool sweep_check_ties(const Sweep *sweep, GError **error);

/* Without an entry, the key has its default. A key comes after the one that its `when` names. */
bool sweep_add_key(Sweep *sweep, const Param *param, const Entry *entry, bool inherited,
                   GError **error);

/* Turns the lists of the keys that `entry` names into candidates, which add no trials. */
bool sweep_tune(Sweep *sweep, const Entry *entry, GError **error);

/* Counts without storing, and stops counting once past `most`. */
size_t sweep_count(const Sweep *sweep, size_t most);

/* Of Settings, owned by the sweep. The last key varies fastest. */
const GArray *sweep_expand(Sweep *sweep);

/* After expanding: adds to `notes` a line for each key that was given in vain, unless it was
 * inherited. */
void sweep_note_unused(const Sweep *sweep, GPtrArray *notes);
