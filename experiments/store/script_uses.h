/* Keeps the results under one script's digest in agreement on what each use found (scripts.h). */
#pragma once

#include "outside/script.h"
#include "store/database.h"

/* Stores what file_uses_send() wrote, which must come before the trial's result. If a file has
 * changed during the run, `changed` gets its path, to free, and the trial must fail. */
bool store_script_uses(Database *database, int64_t run, const Script *script, const char *uses,
                       const char *end, bool has_result, char **changed, GError **error);

/* The digests (of char *) of the scripts that found something else in the shard than they did in
 * the database, which their trials' ids do not tell. Adds a line (of char *) for each such file. */
GPtrArray *script_uses_compare(Database *database, Database *shard, GPtrArray *conflicts);
