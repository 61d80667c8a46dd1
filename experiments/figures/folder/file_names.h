/* The names of the files of figures and tables. */
#pragma once

#include "store/database.h"

/* Of a figure's five files, and then NULL. */
extern const char *const figure_extensions[];

/* The name, with %XX for each byte that is not safe in a file name or a script, and cut if long. */
char *safe_file_name(const char *name);

/* The name of a figure's files, without extension. */
char *figure_stem(Database *database, const char *experiment, const char *figure);

/* "figures/STEM.EXTENSION" */
char *figure_file_name(const char *stem, const char *extension);
