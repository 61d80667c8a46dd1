/* Which runs and repeats the views show to one connection. The file is not changed. */
#pragma once

#include "store/database.h"

/* From now on the views show this run of its experiment, whatever runs come later. */
void focus_on_run(Database *database, int64_t run);

/* The views show these runs (of int64_t), and no other experiment. */
void focus_on_only(Database *database, const GArray *runs);

/* Until focus_widen(), the views show only the first `repeats` repeats. Nothing may be written in
 * between. */
void focus_on_repeats(Database *database, size_t repeats);
/* After that, one of these may change the values: to the score on one fold, from 1, in place of the
 * mean over folds; or to one number everywhere. */
void focus_on_fold(Database *database, size_t fold);
void focus_on_constant(Database *database, double value);
void focus_widen(Database *database);
