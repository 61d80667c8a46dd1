/* The keys of [experiment]. */
#pragma once

#include "common/settings.h"

extern const Param experiment_params[];
