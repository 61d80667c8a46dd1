/* The files that psdlab wrote in a folder without a marker, as versions up to 0.2.0 left it. */
#pragma once

#include "store/database.h"

/* Maps each path from the folder to the token of the run that it shows, or to a text that is no
 * token. Some of the files may not exist. */
GHashTable *unmarked_files(Database *database, const char *folder);
