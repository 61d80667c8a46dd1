/* An active set of pairs: those that may have a residual. An inequality that held with some slack
 * still holds while its two points together have moved less than that slack. So the cost and the
 * gradient are exact without it. */
#pragma once

#include "psd/evaluator.h"

/* NULL unless the set has inequalities, and many pairs to a point. */
psd_evaluator *psd_take_active_set(psd_arena *arena, const psd_set *whole, size_t rank);
