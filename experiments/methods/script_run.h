/* Running an outside method's command. */
#pragma once

#include "methods/script.h"

/* Runs it with the job's folder as its last argument, adds to script->uses, and gives the processor
 * time that it took. An error has the end of its output. It is an error too if its files have
 * changed. */
bool script_run(const Script *script, const char *job, double *seconds, GError **error);
