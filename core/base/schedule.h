/* Step sizes and averaging, for SGD on vectors and on the manifold alike. */
#pragma once

#include "base/status.h"

psdlab_status psd_check_schedule(psdlab_schedule schedule);

/* γ/c for `count` steps after the first `steps_before`. */
void psd_decays(double *out, psdlab_schedule schedule, size_t steps_before, size_t count);

/* γₙ, for n from 1. */
double psd_step_size(psdlab_schedule schedule, size_t n);

/* How many of `total` iterates the average leaves out before it starts. */
size_t psd_iterates_skipped(psdlab_average average, size_t total);
