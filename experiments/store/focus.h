/* Which runs the views show to one connection. The file is not changed. */
#pragma once

#include "store/database.h"

/* From now on the views show this run of its experiment, whatever runs come later. */
void focus_on_run(Database *database, int64_t run);

/* The views show these runs (of int64_t), and no other experiment. */
void focus_on_only(Database *database, const GArray *runs);
