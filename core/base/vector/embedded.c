/* Loops over embedded points: the short, padded columns of a matrix. LANES points or pairs go
 * together, so that one horizontal sum serves them all. A last, short group repeats its final
 * member. */
#include "base/vector/lanes.h"

INLINE void column_dot_group(double *out, const double *z, const double *v, size_t length,
                             size_t count) {
    lanes sums[LANES] = {0};
    for (size_t k = 0; k < length; k += LANES) {
        UNROLL for (size_t lane = 0; lane < LANES; lane++) {
            size_t at = psd_min(lane, count - 1) * length + k;
            sums[lane] += load(z + at) * load(v + at);
        }
    }
    store_up_to(out, sum_each(sums), count);
}

INLINE void column_dots(double *out, const double *z, const double *v, size_t length,
                        size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        column_dot_group(out + i, z + i * length, v + i * length, length, LANES);
    if (i < count)
        column_dot_group(out + i, z + i * length, v + i * length, length, count - i);
}

void VARIANT(column_dots)(double *out, const psd_matrix *z, const psd_matrix *v) {
    WITH_LENGTH(z->stride, column_dots(out, z->at, v->at, length, z->cols));
}

INLINE void scale_columns(double *out, const double *z, const double *weights, size_t length,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        double weight = weights[i];
        for (size_t k = 0; k < length; k += LANES)
            store(out + i * length + k, weight * load(z + i * length + k));
    }
}

void VARIANT(scale_columns)(const psd_matrix *out, const psd_matrix *z, const double *weights) {
    WITH_LENGTH(z->stride, scale_columns(out->at, z->at, weights, length, z->cols));
}

typedef struct {
    const double *z, *v;
    size_t length;
    bool with_cross;
} pair_inputs;

/* square = ‖v(p)‖², and perhaps cross = z(p) · v(p). */
INLINE void pair_group(double *cross, double *square, pair_inputs in, const psdlab_pair *pairs,
                       size_t count) {
    lanes crosses[LANES] = {0}, squares[LANES] = {0};
    size_t i[LANES], j[LANES];
    UNROLL for (size_t lane = 0; lane < LANES; lane++) {
        i[lane] = pairs[psd_min(lane, count - 1)].first * in.length;
        j[lane] = pairs[psd_min(lane, count - 1)].second * in.length;
    }
    for (size_t k = 0; k < in.length; k += LANES) {
        UNROLL for (size_t lane = 0; lane < LANES; lane++) {
            lanes along = load(in.v + i[lane] + k) - load(in.v + j[lane] + k);
            squares[lane] += along * along;
            if (in.with_cross)
                crosses[lane] += along * (load(in.z + i[lane] + k) - load(in.z + j[lane] + k));
        }
    }
    store_up_to(square, sum_each(squares), count);
    if (in.with_cross)
        store_up_to(cross, sum_each(crosses), count);
}

INLINE void pair_groups(double *cross, double *square, pair_inputs in, const psdlab_pair *pairs,
                        size_t count) {
    size_t p = 0;
    for (; p + LANES <= count; p += LANES)
        pair_group(cross + p, square + p, in, pairs + p, LANES);
    if (p < count)
        pair_group(cross + p, square + p, in, pairs + p, count - p);
}

void VARIANT(pair_distances)(double *out, const psd_matrix *z, const psdlab_pair *pairs,
                             size_t count) {
    WITH_LENGTH(z->stride,
                pair_groups(out, out, (pair_inputs){NULL, z->at, length, false}, pairs, count));
}

void VARIANT(pair_products)(double *cross, double *square, const psd_matrix *z, const psd_matrix *v,
                            const psdlab_pair *pairs, size_t count) {
    WITH_LENGTH(z->stride, pair_groups(cross, square, (pair_inputs){z->at, v->at, length, true},
                                       pairs, count));
}

INLINE void pair_forces(double *forces, const double *z, size_t length, const psdlab_pair *pairs,
                        const double *weights, size_t count) {
    enum { BLOCK = 256 };
    size_t active[BLOCK] = {0};
    for (size_t first = 0; first < count; first += BLOCK) {
        /* Most inequalities hold. Listing the others first avoids an unpredictable branch. */
        size_t active_count = 0, end = psd_min(count, first + BLOCK);
        for (size_t p = first; p < end; p++) {
            active[active_count] = p;
            active_count += weights[p] != 0;
        }
        for (size_t a = 0; a < active_count; a++) {
            double weight = weights[active[a]];
            size_t i = pairs[active[a]].first * length, j = pairs[active[a]].second * length;
            for (size_t k = 0; k < length; k += LANES) {
                lanes force = weight * (load(z + i + k) - load(z + j + k));
                store(forces + i + k, load(forces + i + k) + force);
                store(forces + j + k, load(forces + j + k) - force);
            }
        }
    }
}

void VARIANT(pair_forces)(const psd_matrix *out, const psd_matrix *z, const psdlab_pair *pairs,
                          const double *weights, size_t count) {
    WITH_LENGTH(z->stride, pair_forces(out->at, z->at, length, pairs, weights, count));
}
