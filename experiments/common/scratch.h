/* A temporary folder for an outside command. In a worker it has a name that the parent knows, so
 * that the parent can read the command's last words and clean up after a kill. */
#pragma once

#include "common/error.h"

/* The file in it that gets the command's output, and how many of the last bytes it keeps. */
#define SCRATCH_LOG "log"
enum { SCRATCH_LOG_SIZE = 4000 };

void scratch_assign(const char *path);

/* NULL on failure. */
char *scratch_make(GError **error);
void scratch_remove(const char *path);

/* The end of the log, after a colon and a new line; "" if there is none. */
char *scratch_last_words(const char *path);
