/* Loops over embedded points: the short, padded columns of a matrix. LANES points or pairs go
 * together, so that one horizontal sum serves them all. A last, short group repeats its final
 * member. */
#include "base/vector/lanes.h"

INLINE void column_dot_group(double *out, psd_matrix z, psd_matrix v, size_t first, size_t count) {
    lanes sums[LANES] = {0};
    for (size_t k = 0; k < z.rows; k += LANES) {
        UNROLL for (size_t lane = 0; lane < LANES; lane++) {
            size_t at = (first + psd_min(lane, count - 1)) * z.stride + k;
            sums[lane] += load(z.at + at) * load(v.at + at);
        }
    }
    store_up_to(out + first, sum_each(sums), count);
}

void VARIANT(column_dots)(double *out, const psd_matrix *z, const psd_matrix *v) {
    size_t first = 0;
    for (; first + LANES <= z->cols; first += LANES)
        column_dot_group(out, *z, *v, first, LANES);
    if (first < z->cols)
        column_dot_group(out, *z, *v, first, z->cols - first);
}

void VARIANT(scale_columns)(const psd_matrix *out, const psd_matrix *z, const double *weights) {
    psd_matrix from = *z, to = *out;
    for (size_t i = 0; i < from.cols; i++) {
        double weight = weights[i];
        for (size_t k = 0; k < from.rows; k += LANES)
            store(psd_column(to, i) + k, weight * load(psd_column(from, i) + k));
    }
}

/* square = ‖v(p)‖², and with `z` also cross = z(p) · v(p). */
INLINE void pair_group(double *cross, double *square, const double *z, psd_matrix v,
                       const psdlab_pair *pairs, size_t count) {
    lanes crosses[LANES] = {0}, squares[LANES] = {0};
    UNROLL for (size_t lane = 0; lane < LANES; lane++) {
        psdlab_pair pair = pairs[psd_min(lane, count - 1)];
        size_t i = pair.first * v.stride, j = pair.second * v.stride, k = 0;
        do {
            lanes along = load(v.at + i + k) - load(v.at + j + k);
            squares[lane] += along * along;
            if (z)
                crosses[lane] += along * (load(z + i + k) - load(z + j + k));
            k += LANES;
        } while (k < v.rows);
    }
    store_up_to(square, sum_each(squares), count);
    if (z)
        store_up_to(cross, sum_each(crosses), count);
}

INLINE void pair_groups(double *cross, double *square, const double *z, psd_matrix v,
                        const psdlab_pair *pairs, size_t count) {
    size_t p = 0;
    for (; p + LANES <= count; p += LANES)
        pair_group(cross + p, square + p, z, v, pairs + p, LANES);
    if (p < count)
        pair_group(cross + p, square + p, z, v, pairs + p, count - p);
}

void VARIANT(pair_distances)(double *out, const psd_matrix *z, const psdlab_pair *pairs,
                             size_t count) {
    pair_groups(out, out, NULL, *z, pairs, count);
}

void VARIANT(pair_products)(double *cross, double *square, const psd_matrix *z, const psd_matrix *v,
                            const psdlab_pair *pairs, size_t count) {
    if (z->at)
        pair_groups(cross, square, z->at, *v, pairs, count);
}

void VARIANT(pair_forces)(const psd_matrix *out, const psd_matrix *z, const psdlab_pair *pairs,
                          const double *weights, size_t count) {
    enum { BLOCK = 256 };
    psd_matrix points = *z;
    double *forces = out->at;
    for (size_t first = 0; first < count; first += BLOCK) {
        /* Most inequalities hold. Listing the others first avoids an unpredictable branch. */
        size_t active[BLOCK], active_count = 0, end = psd_min(count, first + BLOCK);
        for (size_t p = first; p < end; p++) {
            active[active_count] = p;
            active_count += weights[p] != 0;
        }
        for (size_t a = 0; a < active_count; a++) {
            psdlab_pair pair = pairs[active[a]];
            double weight = weights[active[a]];
            size_t i = pair.first * points.stride, j = pair.second * points.stride;
            for (size_t k = 0; k < points.rows; k += LANES) {
                lanes force = weight * (load(points.at + i + k) - load(points.at + j + k));
                store(forces + i + k, load(forces + i + k) + force);
                store(forces + j + k, load(forces + j + k) - force);
            }
        }
    }
}
