/* Cholesky's method on A stacked over I turns it into Tᵀ over T⁻¹. Column j of that is 0 outside
 * the n + 1 rows from j on, so both come from one loop over a window that slides down. */
#include "base/vector/bands.h"

#include <math.h>

/* The band of a column: takes off what the columns before it account for. */
INLINE void reduce_band(double *column, const double *first, size_t stride, size_t done,
                        const double *weights, size_t vectors) {
    lanes sums[MOST_VECTORS] = {0};
    add_columns(sums, first, stride, done, weights, stride, vectors);
    UNROLL for (size_t v = 0; v < vectors; v++) {
        store(column + v * LANES, load(column + v * LANES) - sums[v]);
    }
}

bool VARIANT(cholesky)(const psd_matrix *a, bool inverse) {
    static const double unit[2 * LANES] = {[LANES - 1] = 1};
    _Alignas(lanes) double room[(2 * PSD_SMALL_SIDE + PSD_PADDING) * PSD_SMALL_SIDE];
    size_t n = a->rows, padded = psd_padded(n), rows = inverse ? 2 * padded : padded;
    size_t stride = rows | PSD_PADDING; /* no power of two, which would crowd the cache */
    for (size_t j = 0; j < n; j++) {
        size_t top = j / LANES * LANES, end = inverse ? padded + top + LANES : padded;
        double *column = room + j * stride;
        for (size_t i = top; i < rows; i += LANES)
            store(column + i, i < n ? load_up_to(psd_column(*a, j) + i, n - i) : (lanes){0});
        if (inverse)
            store(column + padded + top, load(unit + LANES - 1 - (j - top)));
        FOR_EACH_BAND(
            end - top, MOST_VECTORS,
            reduce_band(column + top + row, room + top + row, stride, j, room + j, vectors))
        /* NOLINTNEXTLINE(*UndefinedBinaryOperatorResult): it does not follow vector stores */
        if (!(column[j] > 0 && column[j] < INFINITY))
            return false;
        double scale = sqrt(column[j]) * (1 / column[j]); /* the two run side by side */
        for (size_t i = top; i < end; i += LANES)
            store(column + i, scale * load(column + i));
    }
    for (size_t j = 0; inverse && j < n; j++)
        memcpy(psd_column(*a, j), room + j * stride + padded, n * sizeof(double));
    for (size_t j = 0; !inverse && j < n; j++)
        for (size_t i = 0; i < n; i++)
            psd_column(*a, j)[i] = i <= j ? room[i * stride + j] : 0;
    return true;
}
