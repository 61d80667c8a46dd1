/* The command of an outside method, and the files that its results depend on. */
#pragma once

#include "common/ini_file.h"
#include "common/settings.h"
#include "methods/discovery.h"

typedef struct {
    char *folder; /* the config's, in which it runs */
    char *mirror; /* the folder that stands for / among frozen copies; else NULL */
    char **words;
    bool has_depends;
    char *label;          /* a digest of what the config says, whatever the files hold */
    char *digest;         /* of the label and `files` */
    GPtrArray *files;     /* ScriptFile: those that discovery.h found */
    GPtrArray *also_read; /* ScriptFile: the others that earlier trials were seen to read */
    GHashTable *uses;     /* in a worker: what the current trial was seen to do (file_uses.h) */
} Script;

/* `depends` may be NULL. */
Script *script_new(const IniEntry *command, const IniEntry *depends, const char *folder,
                   GError **error);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* The script with the files that one setting's parameters name. It is kept in `scripts`, and is
 * NULL if `base` is. */
const Script *script_for_settings(GPtrArray *scripts, const Script *base, const Settings *settings);

/* After a change to `files`. */
void script_update_digest(Script *script);
/* Makes the digest cover some more text. */
void script_extend_digest(Script *script, const char *text);

/* A file's path from the config's folder; for a frozen copy, that of the original. */
char *script_name_of(const Script *script, const char *path);
