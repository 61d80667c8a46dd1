/* A small square matrix and one vector, all padded. A band of rows stays in registers while the
 * columns pass by. */
#include "base/vector/lanes.h"

enum { MOST_VECTORS = 8 };

/* Runs `statement` for each band, with its first `row` and its height in `vectors`, a constant.
 * Equal heights keep more multipliers busy than a full band and a short one. */
#define FOR_EACH_BAND(stride, statement)                                                           \
    for (size_t row = 0, left = (stride) / LANES, height; left > 0;                                \
         left -= height, row += height * LANES) {                                                  \
        height = left <= MOST_VECTORS ? left : psd_min(MOST_VECTORS, left / 2);                    \
        switch (height) {                                                                          \
            BAND_CASE(1, statement)                                                                \
            BAND_CASE(2, statement)                                                                \
            BAND_CASE(3, statement)                                                                \
            BAND_CASE(4, statement)                                                                \
            BAND_CASE(5, statement)                                                                \
            BAND_CASE(6, statement)                                                                \
            BAND_CASE(7, statement)                                                                \
            BAND_CASE(8, statement)                                                                \
        }                                                                                          \
    }
#define BAND_CASE(value, statement)                                                                \
    case value: {                                                                                  \
        const size_t vectors = (value);                                                            \
        statement;                                                                                 \
        break;                                                                                     \
    }

/* Writes the band's part of A z, and returns its part of zᵀA z. */
INLINE lanes multiply_band(double *image, psd_matrix a, const double *z, size_t row,
                           size_t vectors) {
    lanes sums[MOST_VECTORS] = {0}, form = {0};
    const double *column = a.at + row;
    for (size_t j = 0; j < a.cols; j++, column += a.stride) {
        UNROLL for (size_t v = 0; v < vectors; v++) {
            sums[v] += load(column + v * LANES) * z[j];
        }
    }
    UNROLL for (size_t v = 0; v < vectors; v++) {
        store(image + row + v * LANES, sums[v]);
        form += sums[v] * load(z + row + v * LANES);
    }
    return form;
}

double VARIANT(quadratic_form)(double *image, double *z, const psd_matrix *a, const double *x,
                               const double *y) {
    psd_matrix square = *a;
    lanes form = {0};
    for (size_t i = 0; i < square.stride; i += LANES)
        store(z + i, load(x + i) - load(y + i));
    FOR_EACH_BAND(square.stride, form += multiply_band(image, square, z, row, vectors))
    return sum_lanes(form);
}

INLINE void update_band(psd_matrix a, double scale, const double *u, size_t row, size_t vectors) {
    lanes scaled[MOST_VECTORS];
    UNROLL for (size_t v = 0; v < vectors; v++) {
        scaled[v] = scale * load(u + row + v * LANES);
    }
    double *column = a.at + row;
    for (size_t j = 0; j < a.cols; j++, column += a.stride) {
        double weight = u[j];
        UNROLL for (size_t v = 0; v < vectors; v++) {
            store(column + v * LANES, load(column + v * LANES) + scaled[v] * weight);
        }
    }
}

void VARIANT(add_outer)(const psd_matrix *a, double scale, const double *u) {
    psd_matrix square = *a;
    FOR_EACH_BAND(square.stride, update_band(square, scale, u, row, vectors))
}
