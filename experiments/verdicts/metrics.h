/* What a verdict must know about the metrics. */
#pragma once

#include <stdbool.h>

/* The one metric that is the share of a trial's few fits. */
#define SHARE_METRIC "converged"
/* A GLOB pattern for the curves that come from theory, and are stored with the first repeat only.
 */
#define BOUND_CURVES "theorem*"

bool metric_is_better_high(const char *metric);

/* What a trial that diverged counts as: the worst value for a measure of quality, and NaN for a
 * metric that divergence says nothing about. */
double metric_if_diverged(const char *metric);

bool metric_is_positive(const char *metric);

/* Whether it is a share of the test rows, or a mean of such shares. */
bool metric_is_proportion(const char *metric);
