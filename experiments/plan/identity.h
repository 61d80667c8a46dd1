/* What a trial is: its settings, its data's content and the program's source. Never its position
 * in a config, nor any name that the user gave. */
#pragma once

#include "plan/plan.h"

/* JSON: the keys that the config gives. Where [data] and the method both give one, as `rank`, the
 * data's becomes "data.rank". */
char *cell_params(const Cell *cell);

/* JSON: everything that the cell's trials depend on, defaults included. */
char *cell_settings(const Plan *plan, const Cell *cell);

Digest cell_digest(const Plan *plan, const Cell *cell);
Digest trial_id(const Cell *cell, size_t repeat);

/* Of the trials, and of the names under which the views show them. */
Digest plan_digest(const Plan *plan);
