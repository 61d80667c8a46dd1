/* Which runs and repeats the views show to one connection. The file is not changed. */
#pragma once

#include "store/database.h"

/* From now on the views show this run of its experiment, whatever runs come later. The first call
 * also hides every other experiment, until a call names a run of it. */
void focus_on_run(Database *database, int64_t run);

/* Back to the latest run of each experiment. */
void focus_on_latest(Database *database);

/* Until focus_widen(), the views show only the first `repeats` repeats and, unless `fold` is 0,
 * that fold's score in place of the mean over folds. Nothing may be written in between. */
void focus_narrow(Database *database, size_t repeats, size_t fold);
void focus_widen(Database *database);
