/* exp, log and the losses, a lane at a time. No lane's result depends on another's. */
#pragma once

#include "base/vector/lanes.h"

INLINE lanes every(double value) {
    return value - (lanes){0};
}

INLINE lanes choose(lane_mask where, lanes yes, lanes no) {
    return (lanes)(((lane_mask)yes & where) | ((lane_mask)no & ~where));
}

INLINE lanes magnitude(lanes x) {
    return (lanes)((lane_mask)x & INT64_MAX);
}

INLINE lanes clamp(lanes x, double limit) {
    return at_least(at_most(x, every(limit)), every(-limit));
}

typedef unsigned long long lane_bits __attribute__((vector_size(sizeof(lanes))));

/* Adding this leaves a number's nearest integer in its low bits. */
static const double rounder = 0x1.8p52;
static const double ln2_high = 0x1.62e42fee00000p-1, ln2_low = 0x1.a39ef35793c76p-33;

/* eˣ as a fraction, so that a caller which divides anyway does so once. With x = k ln 2 + r it is
 * 2ᵏ (P + Q)/(P − Q), where P and Q are the even and odd parts of the [6/6] Padé approximant of eʳ.
 */
typedef struct {
    lanes above, below;
} fraction;

INLINE fraction exp_fraction(lanes x) {
    x = clamp(x, 700);
    lanes rounded = x * 0x1.71547652b82fep0 + rounder, k = rounded - rounder;
    lanes r = (x - k * ln2_high) - k * ln2_low, r2 = r * r, r4 = r2 * r2;
    lanes even = (1 + r2 * (5.0 / 44)) + r4 * (1.0 / 792 + r2 * (1.0 / 665280));
    lanes odd = (0.5 + r2 * (1.0 / 66)) + r4 * (1.0 / 15840);
    lanes power = (lanes)(((lane_bits)rounded + 1023) << 52);
    return (fraction){power * (even + r * odd), even - r * odd};
}

INLINE lanes exp_lanes(lanes x) {
    fraction e = exp_fraction(x);
    return e.above / e.below;
}

/* For finite x ≥ 1. With x = 2ᵏ m and m near 1, log m = 2 artanh((m − 1)/(m + 1)). */
INLINE lanes log_lanes(lanes x) {
    lane_bits exponent = ((lane_bits)x - (lane_bits)every(0x1.6a09e667f3bcdp-1)) >> 52;
    lanes m = (lanes)((lane_bits)x - (exponent << 52));
    lanes k = (lanes)((lane_bits)every(rounder) + exponent) - rounder;
    lanes z = (m - 1) / (m + 1), z4 = (z * z) * (z * z), even = {0}, odd = {0};
    UNROLL for (int term = 4; term >= 0; term--) {
        even = even * z4 + 2.0 / (4 * term + 1);
        odd = odd * z4 + 2.0 / (4 * term + 3);
    }
    return k * ln2_high + (k * ln2_low + z * (even + z * z * odd));
}

/* The derivative of a sample's loss in its margin m. For the power function, y is added noise. */
INLINE lanes loss_slope(const psdlab_loss *loss, lanes m, lanes y) {
    if (loss->type == PSDLAB_SQUARED)
        return m - y;
    if (loss->type == PSDLAB_LOGISTIC) {
        fraction e = exp_fraction(y * m);
        return -y * e.below / (e.below + e.above);
    }
    lanes inside = clamp(m, 1), size = magnitude(inside);
    lanes slope =
        choose(m < 0, every(-1), choose(m > 0, every(1), m)) * (loss->scale * loss->power);
    for (unsigned p = 1; p < loss->power; p++)
        slope *= size;
    return slope + loss->outer_curvature * (m - inside) + y;
}
