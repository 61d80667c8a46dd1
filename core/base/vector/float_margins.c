/* Margins of many models in single precision. Each is summed in one order, whatever its tile. */
#include "base/vector/lanes.h"

enum { FLOATS = 2 * LANES, VECTORS = 2 };
typedef double widened
    __attribute__((vector_size(FLOATS * sizeof(double)), aligned(sizeof(double))));

INLINE void margin_tile(double *out, size_t stride, const float *weights, const float *rows,
                        size_t dim) {
    float_lanes sums[PSD_FLOAT_ROWS][VECTORS] = {0};
    for (size_t j = 0; j < dim; j++, weights += stride) {
        UNROLL for (size_t i = 0; i < PSD_FLOAT_ROWS; i++) {
            UNROLL for (size_t v = 0; v < VECTORS; v++) {
                sums[i][v] += ((const float_lanes *)weights)[v] * rows[i * dim + j];
            }
        }
    }
    UNROLL for (size_t i = 0; i < PSD_FLOAT_ROWS; i++) {
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            *(widened *)(out + i * stride + v * FLOATS) =
                __builtin_convertvector(sums[i][v], widened);
        }
    }
}

void VARIANT(float_margins)(const psd_matrix *margins, const float *weights, float *room,
                            double *squares, const psd_matrix *rows) {
    size_t dim = rows->rows;
    for (size_t first = 0; first < rows->cols; first += PSD_FLOAT_ROWS) {
        for (size_t i = 0; i < psd_min(PSD_FLOAT_ROWS, rows->cols - first); i++) {
            const double *row = psd_column(*rows, first + i);
            for (size_t j = 0; j < dim; j++) {
                room[i * dim + j] = (float)row[j];
                squares[j] += row[j] * row[j];
            }
        }
        for (size_t k = 0; k < margins->rows; k += VECTORS * FLOATS)
            margin_tile(psd_column(*margins, first) + k, margins->stride, weights + k, room, dim);
    }
}
