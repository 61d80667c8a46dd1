/* A band of a small padded matrix's rows stays in registers while the columns pass by. */
#pragma once

#include "base/vector/lanes.h"

enum { MOST_VECTORS = 12 };

/* Runs `statement` for each band, with its first `row` and its height in `vectors`, a constant.
 * Equal heights keep more multipliers busy than a full band and a short one. */
#define FOR_EACH_BAND(rows, most, statement)                                                       \
    for (size_t row = 0, left = (rows) / LANES, height; left > 0;                                  \
         left -= height, row += height * LANES) {                                                  \
        height = left <= (most) ? left : psd_min(most, left / 2);                                  \
        switch (height) {                                                                          \
            BAND_CASE(1, most, statement)                                                          \
            BAND_CASE(2, most, statement)                                                          \
            BAND_CASE(3, most, statement)                                                          \
            BAND_CASE(4, most, statement)                                                          \
            BAND_CASE(5, most, statement)                                                          \
            BAND_CASE(6, most, statement)                                                          \
            BAND_CASE(7, most, statement)                                                          \
            BAND_CASE(8, most, statement)                                                          \
            BAND_CASE(9, most, statement)                                                          \
            BAND_CASE(10, most, statement)                                                         \
            BAND_CASE(11, most, statement)                                                         \
            BAND_CASE(12, most, statement)                                                         \
        }                                                                                          \
    }
#define BAND_CASE(value, most, statement)                                                          \
    case value:                                                                                    \
        if ((value) <= (most)) {                                                                   \
            const size_t vectors = (value);                                                        \
            statement;                                                                             \
        }                                                                                          \
        break;

/* sums += Σ weights[j · step] · column j, down a band. A low band keeps a second set of sums, as
 * one would wait on its own additions. */
INLINE void add_columns(lanes *sums, const double *column, size_t stride, size_t cols,
                        const double *weights, size_t step, size_t vectors) {
    enum { LOW = MOST_VECTORS / 2 };
    lanes others[LOW] = {0};
    size_t j = 0;
    for (; vectors <= LOW && j + 2 <= cols; j += 2, column += 2 * stride) {
        UNROLL for (size_t v = 0; v < vectors; v++) {
            others[v] += load(column + v * LANES) * weights[j * step];
            sums[v] += load(column + stride + v * LANES) * weights[(j + 1) * step];
        }
    }
    for (; j < cols; j++, column += stride) {
        UNROLL for (size_t v = 0; v < vectors; v++) {
            sums[v] += load(column + v * LANES) * weights[j * step];
        }
    }
    UNROLL for (size_t v = 0; v < LOW; v++) {
        if (v < vectors && vectors <= LOW)
            sums[v] += others[v];
    }
}
