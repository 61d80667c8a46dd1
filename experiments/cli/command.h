/* A subcommand. Each is one file, named in main.c. */
#pragma once

#include "common/error.h"

/* What a command gets, by this very address, when --db is not given. */
extern const char default_database[];

typedef struct {
    const char *name, *usage, *summary;
    int least_arguments, most_arguments; /* -1 for any number */
    const GOptionEntry *options,
        *shared_options; /* its own, and some that other commands have too */
    bool takes_database;
    /* `arguments` ends with NULL. */
    bool (*run)(char **arguments, const char *database_path, GError **error);
} Command;
