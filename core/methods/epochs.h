/* The keys that the online baselines share. */
#pragma once

#include "methods/method.h"

extern const Param epoch_params[];

psdlab_epoch_options epoch_options(const Task *task);
