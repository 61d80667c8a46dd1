/* Loops over plain arrays. */
#include "base/vector/lanes.h"

#include <math.h>

/* Σ x y, or Σ (x − y)². Four running sums hide the latency of an addition. */
INLINE double reduce(const double *x, const double *y, size_t count, bool of_difference) {
    enum { SUMS = 4 };
    lanes sums[SUMS] = {0};
    size_t i = 0;
    for (; i + SUMS * LANES <= count; i += SUMS * LANES) {
        UNROLL for (size_t s = 0; s < SUMS; s++) {
            lanes a = load(x + i + s * LANES), b = load(y + i + s * LANES);
            sums[s] += of_difference ? (a - b) * (a - b) : a * b;
        }
    }
    for (; i < count; i += LANES) {
        lanes a = load_up_to(x + i, count - i), b = load_up_to(y + i, count - i);
        sums[0] += of_difference ? (a - b) * (a - b) : a * b;
    }
    return sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

double VARIANT(dot)(const double *x, const double *y, size_t count) {
    return reduce(x, y, count, false);
}

double VARIANT(squared_distance)(const double *x, const double *y, size_t count) {
    return reduce(x, y, count, true);
}

void VARIANT(scale)(double *out, double factor, const double *x, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(out + i, factor * load(x + i));
    for (; i < count; i++)
        out[i] = factor * x[i];
}

void VARIANT(add_scaled)(double *out, const double *x, double scale, const double *y,
                         size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(out + i, load(x + i) + scale * load(y + i));
    for (; i < count; i++)
        out[i] = x[i] + scale * y[i];
}

double VARIANT(add_then_dot)(double *x, double scale, const double *y, const double *z,
                             size_t count) {
    enum { SUMS = 4 };
    lanes sums[SUMS] = {0};
    size_t i = 0;
    for (; i + SUMS * LANES <= count; i += SUMS * LANES) {
        UNROLL for (size_t s = 0; s < SUMS; s++) {
            size_t at = i + s * LANES;
            lanes sum = load(x + at) + scale * load(y + at);
            store(x + at, sum);
            sums[s] += sum * load(z + at);
        }
    }
    VARIANT(add_scaled)(x + i, x + i, scale, y + i, count - i);
    return sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3])) +
           reduce(x + i, z + i, count - i, false);
}

double VARIANT(residuals)(double *e, const double *predictions, const double *targets,
                          const int8_t *relations, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        lanes gap = load(predictions + i) - load(targets + i);
        if (relations) /* NaN compares false, and so survives */
            gap = (lanes)((lane_mask)gap & ~(lane_mask)(gap * load_bytes(relations + i) < 0));
        store(e + i, gap);
    }
    for (; i < count; i++) {
        double gap = predictions[i] - targets[i];
        e[i] = relations && gap * relations[i] < 0 ? 0 : gap;
    }
    return reduce(e, e, count, false);
}

void VARIANT(quadratics)(double *out, const double *a, const double *b, const double *c, double s,
                         size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = a[i] + s * (s * c[i] - 2 * b[i]);
}

size_t VARIANT(first_at_most)(const float *values, size_t count, float bound) {
    enum { WIDTH = sizeof(float_lanes) / sizeof(float), GROUP = 4 };
    size_t i = 0;
    for (; i + GROUP * WIDTH <= count; i += GROUP * WIDTH) {
        lane_mask found = {0};
        UNROLL for (size_t g = 0; g < GROUP; g++) {
            float_lanes part;
            memcpy(&part, values + i + g * WIDTH, sizeof part);
            found |= (lane_mask)(part <= bound);
        }
        if (any(found))
            break;
    }
    while (i < count && !(values[i] <= bound))
        i++;
    return i;
}

/* The k-th least of the minima of some interleaved groups. */
float VARIANT(above_least)(const float *values, size_t count, size_t k) {
    enum { GROUPS = 16 };
    float minima[GROUPS], bound = INFINITY;
    int at_most[GROUPS] = {0};
    if (count < GROUPS || k > GROUPS)
        return bound;
    memcpy(minima, values, sizeof minima);
    for (size_t i = GROUPS; i + GROUPS <= count; i += GROUPS)
        for (size_t g = 0; g < GROUPS; g++)
            minima[g] = values[i + g] < minima[g] ? values[i + g] : minima[g];
    for (size_t other = 0; other < GROUPS; other++)
        for (size_t g = 0; g < GROUPS; g++)
            at_most[g] += minima[other] <= minima[g];
    for (size_t g = 0; g < GROUPS; g++) {
        float enough = at_most[g] >= (int)k ? minima[g] : INFINITY;
        bound = enough < bound ? enough : bound;
    }
    return bound;
}

uint32_t VARIANT(largest_index)(const uint32_t *indices, size_t count) {
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = indices[i] > largest ? indices[i] : largest;
    return largest;
}
