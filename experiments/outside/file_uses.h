/* What a command was seen to do with the user's files, beyond those in its identity. A result is
 * good for as long as each use finds what it found then (store/scripts.h). */
#pragma once

#include "outside/script.h"

/* A use is one of these, followed by a path from the config's folder. */
#define USE_READ "read "
#define USE_LISTED "listed "
#define USE_PROBED "probed "   /* looked for or examined, as by stat() */
#define USE_REWROTE "rewrote " /* read or listed, and changed by the command itself */
#define USE_WROTE "wrote "     /* so discovery.h must not take it for an input */
#define USE_UNTRACED "untraced ."

/* What was found, if that changed meanwhile or is not known. It equals no state. */
#define STATE_UNKNOWN "unknown"

/* Adds to script->uses, given the accesses of trace.h. The job's folder is left out. */
void file_uses_note(const Script *script, GHashTable *accesses, const char *job);

/* Absolute. */
char *file_use_path(const Script *script, const char *use);

/* Whether writing to the paths (of char *) may change what the use finds. */
bool file_use_is_of_output(const Script *script, const char *use, const GPtrArray *outputs);

/* What the use would find now. */
const char *file_use_state(const Script *script, const char *use);

/* Moves script->uses to the end of a worker's reply, as pairs of strings: a use and its state. */
void file_uses_send(const Script *script, GByteArray *reply);
