#pragma once

#include "methods/method.h"

/* `automatic_c` stands in for the words that `c` can be. */
psdlab_sgd_setting read_sgd_setting(const Settings *settings, double automatic_c, size_t rows);
