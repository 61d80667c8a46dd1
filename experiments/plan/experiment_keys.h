/* The keys of [experiment]. */
#pragma once

#include "settings/settings.h"

extern const Param experiment_params[];
