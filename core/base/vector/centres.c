/* The assignment step of K-means. Lanes hold different points, so no sum runs across a vector.
 * Distances come from differences, which unlike ‖x‖² − 2 x·c + ‖c‖² lose no digits. */
#include "base/vector/lanes.h"

#include <math.h>

enum { VECTORS = 4, MOST_CENTRES = 2 };

typedef struct {
    lanes distances[VECTORS];
    lane_mask centres[VECTORS];
} leaders;

INLINE void challenge(leaders *best, const double *points, psd_matrix centres, size_t first,
                      size_t width) {
    lanes sums[MOST_CENTRES][VECTORS] = {0};
    for (size_t k = 0; k < centres.rows; k++) {
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            lanes x = load(points + k * PSD_TILE + v * LANES);
            IN_REGISTER(x);
            UNROLL for (size_t c = 0; c < width; c++) {
                lanes gap = x - psd_column(centres, first + c)[k];
                sums[c][v] += gap * gap;
            }
        }
    }
    UNROLL for (size_t c = 0; c < width; c++) {
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            lane_mask wins = sums[c][v] < best->distances[v];
            best->distances[v] =
                (lanes)((wins & (lane_mask)sums[c][v]) | (~wins & (lane_mask)best->distances[v]));
            best->centres[v] = (wins & (long long)(first + c)) | (~wins & best->centres[v]);
        }
    }
}

void VARIANT(nearest_centres)(uint32_t *nearest, double *distances, const double *tiles,
                              size_t count, const psd_matrix *centres) {
    for (size_t point = 0; point < count * PSD_TILE; point += VECTORS * LANES) {
        const double *points =
            tiles + (point - point % PSD_TILE) * centres->rows + point % PSD_TILE;
        leaders best = {0};
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            best.distances[v] += INFINITY;
        }
        size_t first = 0;
        for (; first + MOST_CENTRES <= centres->cols; first += MOST_CENTRES)
            challenge(&best, points, *centres, first, MOST_CENTRES);
        if (first < centres->cols)
            challenge(&best, points, *centres, first, 1);
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            store(distances + point + v * LANES, best.distances[v]);
            UNROLL for (size_t lane = 0; lane < LANES; lane++) {
                nearest[point + v * LANES + lane] = (uint32_t)best.centres[v][lane];
            }
        }
    }
}
