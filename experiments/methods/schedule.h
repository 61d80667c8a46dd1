/* The keys of a step schedule, which every stochastic method shares. */
#pragma once

#include "common/settings.h"
#include "psdlab.h"

#include <float.h>
#include <math.h>

/* `alpha` and `t0`. They follow a table that has `c`, and apply where that is a number. */
extern const Param decay_params[];

psdlab_schedule read_schedule(const Settings *settings, double steps_per_epoch);
