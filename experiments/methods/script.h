/* The command of an outside method, and the files that its results depend on. */
#pragma once

#include "common/ini_file.h"

typedef struct {
    char *folder; /* the config's, in which it runs */
    char **words;
    GPtrArray *files; /* char *: as the config names them */
    char *digest;     /* of those files */
} Script;

/* The files are those among the command's words, and those that `depends` lists; it may be NULL. */
Script *script_new(const IniEntry *command, const IniEntry *depends, const char *folder,
                   GError **error);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* Runs it with the job's folder as its last argument, and gives the processor time that it took.
 * An error has the end of its output. It is an error too if its files have changed. */
bool script_run(const Script *script, const char *job, double *seconds, GError **error);
