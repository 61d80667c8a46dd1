/* The option --run, by which a command reads an earlier run in place of the latest ones. */
#pragma once

#include "store/database.h"

extern const GOptionEntry run_option_entries[];

/* Opens an existing database, whose views then show the chosen run. */
Database *open_chosen_run(const char *path, DatabaseMode mode, GError **error);
