/* Changes to a trial's data that leave a method nothing to learn. */
#pragma once

#include "kinds/folds.h"

extern const Param shuffle_params[];

void shuffle_labels(const Part *part, psdlab_random random);
