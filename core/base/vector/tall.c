/* Tall matrices, a band of rows at a time. */
#include "base/vector/lanes.h"

enum { BAND = 4 };

/* How many of `rows` are in vector v or after it. */
INLINE size_t rows_from(size_t rows, size_t v) {
    return rows - psd_min(rows, v * LANES);
}

/* The band of P stays in `p_band`. Each visit to it finishes one column's update and starts the
 * next column's sum. */
INLINE void update_band(psd_matrix u, psd_matrix p, psd_matrix f, psd_matrix h,
                        const double *scales, size_t row, size_t rows) {
    lanes p_band[PSD_MOST_UPDATE_RANK][BAND], updated[BAND] = {0};
    for (size_t l = 0; l < p.cols; l++) {
        UNROLL for (size_t v = 0; v < BAND; v++) {
            p_band[l][v] = load_up_to(psd_column(p, l) + row + v * LANES, rows_from(rows, v));
        }
    }
    for (size_t j = 0; j < u.cols; j++) {
        const double *weights = psd_column(f, j), *h_column = psd_column(h, j - (j > 0));
        double *column = psd_column(u, j) + row, scale = scales[j];
        lanes sums[BAND];
        UNROLL for (size_t v = 0; v < BAND; v++) {
            sums[v] = load_up_to(column + v * LANES, rows_from(rows, v));
        }
        for (size_t l = 0; l < p.cols; l++) {
            double weight = weights[l], h_entry = h_column[l];
            UNROLL for (size_t v = 0; v < BAND; v++) {
                lanes entry = p_band[l][v] + updated[v] * h_entry;
                p_band[l][v] = entry;
                sums[v] -= entry * weight;
            }
        }
        UNROLL for (size_t v = 0; v < BAND; v++) {
            updated[v] = sums[v] * scale;
            store_up_to(column + v * LANES, updated[v], rows_from(rows, v));
        }
    }
}

void VARIANT(update_qf)(const psd_matrix *u, const psd_matrix *p, const psd_matrix *f,
                        const psd_matrix *h, const double *scales) {
    size_t row = 0;
    for (; row + BAND * LANES <= u->rows; row += BAND * LANES)
        update_band(*u, *p, *f, *h, scales, row, BAND * LANES);
    if (row < u->rows)
        update_band(*u, *p, *f, *h, scales, row, u->rows - row);
}

/* The height × width tile of `to` whose corner is (row, col). */
INLINE void transpose_tile(psd_matrix to, bool add, double scale, psd_matrix from, size_t row,
                           size_t col, size_t height, size_t width) {
    lanes tile[LANES];
    UNROLL for (size_t i = 0; i < LANES; i++) {
        tile[i] = load_up_to(psd_column(from, row + psd_min(i, height - 1)) + col, width);
    }
    transpose_lanes(tile);
    UNROLL for (size_t j = 0; j < LANES; j++) {
        if (j >= width)
            break;
        double *out = psd_column(to, col + j) + row;
        store_up_to(out, (add ? load_up_to(out, height) : (lanes){0}) + scale * tile[j], height);
    }
}

void VARIANT(transpose)(const psd_matrix *out, bool add, double scale, const psd_matrix *in) {
    enum { BLOCK = 32 };
    psd_matrix to = *out, from = *in;
    for (size_t top = 0; top < to.rows; top += BLOCK)
        for (size_t col = 0; col < to.cols; col += LANES)
            for (size_t row = top; row < psd_min(top + BLOCK, to.rows); row += LANES) {
                if (row + LANES <= to.rows && col + LANES <= to.cols)
                    transpose_tile(to, add, scale, from, row, col, LANES, LANES);
                else
                    transpose_tile(to, add, scale, from, row, col, to.rows - row, to.cols - col);
            }
}
