/* Finds the files that a command relies on, from its words and from the text of its scripts. This
 * needs no run, so every machine finds the same. It passes over what may be an output or a mere
 * mention, since a file that it misses is caught when the command runs (file_uses.h). */
#pragma once

#include "common/error.h"

typedef struct {
    char *path; /* absolute */
    const char *digest;
    bool is_declared; /* a whole word of the command, or in `depends`; any other may be an output */
    bool is_pinned;   /* named by an absolute path, so that a copy would not be used */
} ScriptFile;

/* Of ScriptFile, which it frees. */
GPtrArray *script_files_new(void);
void script_files_add(GPtrArray *files, ScriptFile file);
ScriptFile *script_files_find(const GPtrArray *files, const char *path);

/* The calls below add to `files`, in an order that depends on no location. `folder` is the
 * config's. A file in `depends` that cannot be read is an error. */
bool discover_command(GPtrArray *files, const char *folder, char **words, char **depends,
                      GError **error);
void discover_parameter(GPtrArray *files, const char *folder, const char *key, const char *value);

/* By its name, or by a first line that starts with #!. */
bool file_is_code(const char *path);

/* The variables that list folders of modules. Ends with NULL. */
extern const char *const search_path_variables[];

/* The folders (of char *) that they list, as absolute paths. */
GPtrArray *search_folders(const char *folder);
