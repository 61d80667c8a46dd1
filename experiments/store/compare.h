/* Two computations of one trial, side by side. */
#pragma once

#include "store/database.h"

/* A line (of char *) for each thing that differs: the status, or any bit of any number but the
 * times. `compared` counts the numbers. The caller checks both databases. */
GPtrArray *trials_compare(Database *first, const char *first_trial, Database *second,
                          const char *second_trial, size_t *compared);
