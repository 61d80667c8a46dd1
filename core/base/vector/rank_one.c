/* A small square matrix and a few vectors, all padded. */
#include "base/vector/bands.h"

/* Vectors to a band, where an update or each term needs registers of its own. */
enum { MOST_UPDATED = 8, MOST_WITH_TERMS = 3 };

/* Writes the band's part of A z, and returns its part of z times that. */
INLINE lanes multiply_band(double *image, psd_matrix a, const double *z, size_t row,
                           size_t vectors) {
    lanes sums[MOST_VECTORS] = {0}, form = {0};
    add_columns(sums, a.at + row, a.stride, a.cols, z, 1, vectors);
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
    FOR_EACH_BAND(square.stride, MOST_VECTORS,
                  form += multiply_band(image, square, z, row, vectors))
    return sum_lanes(form);
}

/* The band of U = A Z. */
INLINE void multiply_terms(double *u, psd_matrix a, const double *z, size_t row, size_t vectors) {
    lanes sums[PSD_TERMS][MOST_WITH_TERMS] = {0};
    const double *column = a.at + row;
    for (size_t j = 0; j < a.cols; j++, column += a.stride) {
        lanes entries[MOST_WITH_TERMS];
        UNROLL for (size_t v = 0; v < vectors; v++) {
            entries[v] = load(column + v * LANES);
            IN_REGISTER(entries[v]);
        }
        UNROLL for (size_t t = 0; t < PSD_TERMS; t++) {
            UNROLL for (size_t v = 0; v < vectors; v++) {
                sums[t][v] += entries[v] * z[t * a.stride + j];
            }
        }
    }
    UNROLL for (size_t t = 0; t < PSD_TERMS; t++) {
        UNROLL for (size_t v = 0; v < vectors; v++) {
            store(u + t * a.stride + row + v * LANES, sums[t][v]);
        }
    }
}

void VARIANT(measure_terms)(psd_terms *terms, const psd_matrix *a, const psd_matrix *points,
                            const psdlab_pair *pairs) {
    psd_matrix square = *a;
    size_t length = square.stride;
    double *z = terms->z.at, *u = terms->u.at;
    const double *x[PSD_TERMS], *y[PSD_TERMS];
    UNROLL for (size_t t = 0; t < PSD_TERMS; t++) {
        x[t] = psd_column(*points, pairs[t].first);
        y[t] = psd_column(*points, pairs[t].second);
    }
    for (size_t i = 0; i < length; i += LANES) {
        UNROLL for (size_t t = 0; t < PSD_TERMS; t++) {
            store(z + t * length + i, load(x[t] + i) - load(y[t] + i));
        }
    }
    FOR_EACH_BAND(length, MOST_WITH_TERMS, multiply_terms(u, square, z, row, vectors))
    lanes forms[PSD_TERMS][PSD_TERMS] = {0};
    for (size_t i = 0; i < length; i += LANES) {
        UNROLL for (size_t s = 0; s < PSD_TERMS; s++) {
            UNROLL for (size_t t = 0; t <= s; t++) {
                forms[s][t] += load(z + s * length + i) * load(u + t * length + i);
            }
        }
    }
    UNROLL for (size_t s = 0; s < PSD_TERMS; s++) {
        UNROLL for (size_t t = 0; t <= s; t += LANES) {
            store(terms->forms[s] + t, sum_each(forms[s] + t));
        }
    }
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

/* Terms that are 0 are left out. The others' v overwrite the first columns of Z. */
void VARIANT(add_terms)(const psd_matrix *a, const psd_terms *terms) {
    psd_matrix square = *a;
    double scales[PSD_TERMS], *kept[PSD_TERMS], *z = terms->z.at;
    const double *u = terms->u.at;
    size_t count = 0;
    UNROLL for (size_t t = 0; t < PSD_TERMS; t++) {
        scales[count] = terms->scales[t];
        kept[t] = z + count * square.stride;
        count += terms->scales[t] != 0;
    }
    for (size_t i = 0; count && i < square.stride; i += LANES) {
        lanes v[PSD_TERMS];
        UNROLL for (size_t s = 0; s < PSD_TERMS; s++) {
            v[s] = load(u + s * square.stride + i);
            UNROLL for (size_t t = 0; t < s; t++) {
                v[s] += terms->mix[s][t] * v[t];
            }
            store(kept[s] + i, v[s]);
        }
    }
    if (count == 1)
        VARIANT(add_outer)(a, scales[0], z);
    else if (count == 2)
        FOR_EACH_BAND(square.stride, 4, update_band(square, scales, z, 2, row, vectors))
    else if (count == 3)
        FOR_EACH_BAND(square.stride, MOST_WITH_TERMS,
                      update_band(square, scales, z, 3, row, vectors))
    else if (count == 4)
        FOR_EACH_BAND(square.stride, MOST_WITH_TERMS,
                      update_band(square, scales, z, 4, row, vectors))
}
