/* A small square matrix and a few vectors, all padded. */
#include "base/vector/bands.h"

enum { MOST_UPDATED = 8 }; /* vectors, since an update keeps its own in registers too */

/* Writes the band's part of A z, plus U weights if it `has_terms`. Returns its part of z times
 * that. */
INLINE lanes multiply_band(double *image, psd_matrix a, const double *z, bool has_terms,
                           const double *u, const double *weights, size_t row, size_t vectors) {
    lanes sums[MOST_VECTORS] = {0}, form = {0};
    add_columns(sums, a.at + row, a.stride, a.cols, z, 1, vectors);
    for (size_t t = 0; has_terms && t < PSD_TERMS; t++) {
        UNROLL for (size_t v = 0; v < vectors; v++) {
            sums[v] += load(u + t * a.stride + row + v * LANES) * weights[t];
        }
    }
    UNROLL for (size_t v = 0; v < vectors; v++) {
        store(image + row + v * LANES, sums[v]);
        form += sums[v] * load(z + row + v * LANES);
    }
    return form;
}

INLINE double find_form(double *image, double *z, psd_matrix a, const double *x, const double *y,
                        bool has_terms, const double *u, const double *scales) {
    lanes overlaps[PSD_TERMS] = {0}, form = {0};
    double weights[PSD_TERMS];
    for (size_t i = 0; i < a.stride; i += LANES) {
        lanes difference = load(x + i) - load(y + i);
        store(z + i, difference);
        for (size_t t = 0; has_terms && t < PSD_TERMS; t++)
            overlaps[t] += load(u + t * a.stride + i) * difference;
    }
    for (size_t t = 0; has_terms && t < PSD_TERMS; t++)
        weights[t] = scales[t] * sum_each(overlaps + t / LANES * LANES)[t % LANES];
    FOR_EACH_BAND(a.stride, MOST_VECTORS,
                  form += multiply_band(image, a, z, has_terms, u, weights, row, vectors))
    return sum_lanes(form);
}

double VARIANT(quadratic_form)(double *image, double *z, const psd_matrix *a, const double *x,
                               const double *y) {
    return find_form(image, z, *a, x, y, false, NULL, NULL);
}

double VARIANT(form_with_terms)(double *image, double *z, const psd_matrix *a, const double *x,
                                const double *y, const psd_terms *terms) {
    return find_form(image, z, *a, x, y, true, terms->u.at, terms->scales);
}

/* A += Σ scalesₜ uₜ uₜᵀ over `count` terms, in the band's rows. */
INLINE void update_band(psd_matrix a, const double *scales, const double *u, size_t count,
                        size_t row, size_t vectors) {
    lanes scaled[PSD_TERMS][MOST_VECTORS];
    UNROLL for (size_t t = 0; t < count; t++) {
        UNROLL for (size_t v = 0; v < vectors; v++) {
            scaled[t][v] = scales[t] * load(u + t * a.stride + row + v * LANES);
        }
    }
    double *column = a.at + row;
    for (size_t j = 0; j < a.cols; j++, column += a.stride) {
        lanes entries[MOST_VECTORS];
        UNROLL for (size_t v = 0; v < vectors; v++) {
            entries[v] = load(column + v * LANES);
        }
        UNROLL for (size_t t = 0; t < count; t++) {
            UNROLL for (size_t v = 0; v < vectors; v++) {
                entries[v] += scaled[t][v] * u[t * a.stride + j];
            }
        }
        UNROLL for (size_t v = 0; v < vectors; v++) {
            store(column + v * LANES, entries[v]);
        }
    }
}

void VARIANT(add_outer)(const psd_matrix *a, double scale, const double *u) {
    psd_matrix square = *a;
    FOR_EACH_BAND(square.stride, MOST_UPDATED, update_band(square, &scale, u, 1, row, vectors))
}

/* Three vectors of each term fill the registers. */
void VARIANT(add_terms)(const psd_matrix *a, const psd_terms *terms) {
    psd_matrix square = *a;
    size_t row = 0;
    for (; row + 3 * LANES <= square.stride; row += 3 * LANES)
        update_band(square, terms->scales, terms->u.at, PSD_TERMS, row, 3);
    if (square.stride - row == 2 * LANES)
        update_band(square, terms->scales, terms->u.at, PSD_TERMS, row, 2);
    else if (row < square.stride)
        update_band(square, terms->scales, terms->u.at, PSD_TERMS, row, 1);
}
