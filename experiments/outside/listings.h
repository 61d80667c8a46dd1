/* Tells a command's own listings of folders from those that Python makes of its module path, which
 * are no reason to rerun after a note is added there. In doubt, a listing is the command's own. */
#pragma once

#include "outside/trace.h"

typedef struct {
    const Access *last; /* what the latest call touched */
    int probes;         /* how many calls in a row have examined that */
    GPtrArray *recent;  /* Access: listings that may be the start of a search for packages */
} Listings;

/* Takes each call in turn, and sets the access's `listing` and `imported_at`. */
void listings_note(Listings *listings, Access *access, const char *path, bool probes, bool reads);
