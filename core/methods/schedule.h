/* The keys of a step schedule, which every stochastic method shares. */
#pragma once

#include "psdlab.h"
#include "settings/settings.h"

#include <float.h>
#include <math.h>

/* `alpha` and `t0`. They follow a table that has `c`, and apply unless that is `search`. */
extern const Param decay_params[];

psdlab_schedule read_schedule(const Settings *settings, double steps_per_epoch);

#define AVERAGE_WORDS "none|all|tail"

psdlab_average read_average(const Settings *settings, psdlab_average otherwise);
