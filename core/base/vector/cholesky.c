/* Cholesky's method on A stacked over I turns it into Tᵀ over T⁻¹. It goes LANES columns at a time,
 * down the rows in which they are not 0. A is padded with more of I. */
#include "base/vector/bands.h"

#include <math.h>

enum { TILE_VECTORS = 3 };

typedef struct {
    psd_matrix out, a, stack;
    double shift;
    size_t top; /* the first of the columns at hand */
    double scales[LANES];
} panel;

/* Rows from `row` on of the panel's column c, in A + shift · I or in I. */
INLINE lanes original(const panel *p, bool in_a, size_t row, size_t c) {
    size_t n = p->a.rows, col = p->top + c;
    bool is_given = in_a && col < n;
    lanes value = is_given ? load_up_to(psd_column(p->a, col) + row, n - row) : (lanes){0},
          unit = {0};
    unit[c] = 1;
    return value + unit * (row != p->top ? 0 : is_given ? p->shift : 1);
}

/* The tile on A's diagonal must come first. It finds the scales, and is false unless the pivots are
 * positive. */
INLINE bool reduce_tile(panel *p, bool in_a, size_t row, size_t vectors) {
    lanes tile[LANES][TILE_VECTORS];
    UNROLL for (size_t c = 0; c < LANES; c++) {
        UNROLL for (size_t v = 0; v < vectors; v++) {
            tile[c][v] = original(p, in_a, row + v * LANES, c);
        }
    }
    size_t stride = p->stack.stride, top = p->top, first = in_a ? 0 : row,
           place = in_a ? row : p->stack.cols + row;
    double *column = psd_column(p->stack, first);
    for (size_t k = first; k < top; k++, column += stride) {
        lanes entries[TILE_VECTORS];
        UNROLL for (size_t v = 0; v < vectors; v++) {
            entries[v] = load(column + place + v * LANES);
            IN_REGISTER(entries[v]);
        }
        UNROLL for (size_t c = 0; c < LANES; c++) {
            UNROLL for (size_t v = 0; v < vectors; v++) {
                tile[c][v] -= entries[v] * column[top + c];
            }
        }
    }
    bool has_pivots = in_a && row == top;
    UNROLL for (size_t c = 0; c < LANES; c++, column += stride) {
        double pivot = tile[c][0][c];
        if (has_pivots && !(pivot > 0 && pivot < INFINITY))
            return false;
        if (has_pivots)
            p->scales[c] = sqrt(pivot) * (1 / pivot); /* the two run side by side */
        UNROLL for (size_t v = 0; v < vectors; v++) {
            store(column + place + v * LANES, tile[c][v] *= p->scales[c]);
            if (!in_a && top + c < p->a.rows)
                store_up_to(psd_column(p->out, top + c) + row + v * LANES, tile[c][v],
                            p->a.rows - row - v * LANES);
            UNROLL for (size_t later = c + 1; later < LANES; later++) {
                tile[later][v] -=
                    tile[c][v] * (has_pivots ? tile[c][0][later] : column[top + later]);
            }
        }
    }
    return true;
}

bool VARIANT(cholesky)(const psd_matrix *out, const psd_matrix *a, double shift, bool inverse) {
    _Alignas(lanes) double room[(2 * PSD_SMALL_SIDE + PSD_PADDING) * PSD_SMALL_SIDE];
    size_t n = a->rows, padded = psd_parts_of(n, LANES) * LANES,
           rows = inverse ? 2 * padded : padded;
    size_t stride =
        psd_padded(rows) | PSD_PADDING; /* no power of two, which would crowd the cache */
    panel p = {.out = *out, .a = *a, .stack = {room, rows, padded, stride}, .shift = shift};
    for (; p.top < n; p.top += LANES) {
        bool is_sound = true;
        FOR_EACH_BAND(padded - p.top, TILE_VECTORS,
                      is_sound = is_sound && reduce_tile(&p, true, p.top + row, vectors))
        if (!is_sound)
            return false;
        FOR_EACH_BAND(inverse ? p.top + LANES : 0, TILE_VECTORS,
                      reduce_tile(&p, false, row, vectors))
        for (size_t i = p.top + LANES; inverse && i < n; i += LANES) {
            UNROLL for (size_t c = 0; c < LANES; c++) {
                store(psd_column(p.stack, p.top + c) + padded + i, (lanes){0});
                store_up_to(psd_column(p.out, p.top + c) + i, (lanes){0}, n - i);
            }
        }
    }
    for (size_t j = 0; !inverse && j < n; j++)
        for (size_t i = 0; i < n; i++)
            /* NOLINTNEXTLINE(*uninitialized.Assign): it does not follow vector stores */
            psd_column(p.out, j)[i] = i <= j ? room[i * stride + j] : 0;
    return true;
}
