/* Repeats with an infinite value have no mean. Their median still has an exact interval, which
 * amounts to the sign test. */
#pragma once

#include "verdicts/interval.h"

/* How many repeats have an infinite value on our side, on the other, and on both. The first two
 * include the third. */
typedef struct {
    size_t ours, theirs, both;
} Infinities;

Infinities infinities_of(const Samples *samples);

/* For the median of the repeats' own values, differences or ratios. A repeat with the same infinity
 * on both sides is left out. Each limit is wrong with at most the probability `tail`, and is NaN if
 * the repeats are too few for that. */
Interval median_interval(const Samples *samples, Measure measure, Scope scope, double tail);
