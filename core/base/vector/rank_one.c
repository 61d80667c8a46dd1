/* A small square matrix and one vector, all padded. A band of rows stays in registers while the
 * columns pass by. */
#include "base/vector/lanes.h"

enum { MOST_VECTORS = 6 };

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
        }                                                                                          \
    }
#define BAND_CASE(value, statement)                                                                \
    case value: {                                                                                  \
        const size_t vectors = (value);                                                            \
        statement;                                                                                 \
        break;                                                                                     \
    }

/* A pass adds scale · u uᵀ to A, or multiplies z by A, or does one and then the other. */
typedef struct {
    psd_matrix a;
    bool updates, multiplies;
    double scale;
    const double *u, *z;
    double *image;
} pass;

/* Writes the band's part of A z, and returns its part of zᵀA z. */
INLINE lanes pass_band(pass p, size_t row, size_t vectors) {
    lanes scaled[MOST_VECTORS] = {0}, sums[MOST_VECTORS] = {0}, form = {0};
    UNROLL for (size_t v = 0; v < vectors; v++) {
        if (p.updates)
            scaled[v] = p.scale * load(p.u + row + v * LANES);
    }
    double *column = p.a.at + row;
    for (size_t j = 0; j < p.a.cols; j++, column += p.a.stride) {
        double u = p.updates ? p.u[j] : 0, z = p.multiplies ? p.z[j] : 0;
        UNROLL for (size_t v = 0; v < vectors; v++) {
            lanes entries = load(column + v * LANES);
            if (p.updates) {
                entries += scaled[v] * u;
                store(column + v * LANES, entries);
            }
            sums[v] += entries * z;
        }
    }
    UNROLL for (size_t v = 0; v < vectors; v++) {
        if (!p.multiplies)
            break;
        store(p.image + row + v * LANES, sums[v]);
        form += sums[v] * load(p.z + row + v * LANES);
    }
    return form;
}

INLINE double run_pass(pass p) {
    lanes form = {0};
    FOR_EACH_BAND(p.a.stride, form += pass_band(p, row, vectors))
    return sum_lanes(form);
}

INLINE void subtract(double *z, const double *x, const double *y, size_t length) {
    for (size_t i = 0; i < length; i += LANES)
        store(z + i, load(x + i) - load(y + i));
}

double VARIANT(quadratic_form)(double *image, double *z, const psd_matrix *a, const double *x,
                               const double *y) {
    subtract(z, x, y, a->stride);
    return run_pass((pass){*a, .multiplies = true, .z = z, .image = image});
}

void VARIANT(add_outer)(const psd_matrix *a, double scale, const double *u) {
    run_pass((pass){*a, .updates = true, .scale = scale, .u = u});
}

double VARIANT(add_outer_then_form)(double *image, double *z, const psd_matrix *a, const double *x,
                                    const double *y, double scale, const double *u) {
    subtract(z, x, y, a->stride);
    return run_pass((pass){*a, true, true, scale, u, z, image});
}
