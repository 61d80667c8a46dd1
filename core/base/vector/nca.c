/* One point's term of the NCA loss, in single precision. auto/nca_loss.h defines it. */
#include "base/vector/lanes.h"

#include <math.h>

enum { FLOATS = 2 * LANES };
typedef int32_t int_lanes __attribute__((vector_size(sizeof(lanes))));
typedef uint32_t bit_lanes __attribute__((vector_size(sizeof(lanes))));

INLINE float_lanes masked(float_lanes x, int_lanes where) {
    return (float_lanes)((int_lanes)x & where);
}

INLINE float_lanes larger(float_lanes a, float_lanes b) {
    return masked(a, a > b) + masked(b, ~(a > b));
}

INLINE float sum_floats(float_lanes x) {
    float sum = 0;
    UNROLL for (size_t lane = 0; lane < FLOATS; lane++) {
        sum += x[lane];
    }
    return sum;
}

/* eˣ for x ≤ 0, to four digits. It is 0 below e⁻²⁵, so that no later product is subnormal. */
INLINE float_lanes exp_floats(float_lanes x) {
    const float rounder = 0x1.8p23F;
    int_lanes counts = x > -25;
    x = masked(x, counts);
    float_lanes rounded = x * 1.44269504F + rounder, r = x - (rounded - rounder) * 0.69314718F;
    float_lanes series = 1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * (1.0F / 24))));
    return masked(series * (float_lanes)(((bit_lanes)rounded + 127) << 23), counts);
}

float VARIANT(nca_weights)(float *products, float *totals, const float *norms,
                           const uint32_t *classes, size_t count, size_t self, float floor) {
    float_lanes *row = (float_lanes *)products, best = -INFINITY - (float_lanes){0};
    const bit_lanes *theirs = (const bit_lanes *)classes;
    uint32_t own = classes[self];
    size_t vectors = count / FLOATS;
    products[self] = -1e30F;
    for (size_t v = 0; v < vectors; v++) {
        row[v] -= ((const float_lanes *)norms)[v];
        best = larger(best, row[v]);
    }
    float top = best[0];
    UNROLL for (size_t lane = 1; lane < FLOATS; lane++) {
        top = best[lane] > top ? best[lane] : top;
    }
    float_lanes all = {0}, alike = {0};
    for (size_t v = 0; v < vectors; v++) {
        row[v] = exp_floats(row[v] - top);
        all += row[v];
        alike += masked(row[v], theirs[v] == own);
    }
    float total = sum_floats(all), probability = sum_floats(alike) / total;
    float_lanes scale = 1 / (total * (probability + floor)) - (float_lanes){0};
    for (size_t v = 0; v < vectors; v++) {
        row[v] *= masked(scale, theirs[v] == own) - probability * scale;
        ((float_lanes *)totals)[v] += row[v];
    }
    return probability;
}
