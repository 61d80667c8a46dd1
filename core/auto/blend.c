#include "auto/blend.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

static psdlab_status embed_centred(psd_floats *points, psd_arena *arena, psd_floats map,
                                   psd_subset set) {
    *points = psd_take_floats(arena, map.rows, set.count);
    double *mean = psd_take(arena, double, map.rows);
    psdlab_status status = psd_arena_status(arena);
    if (!status && !(status = psd_project(*points, map, set)))
        psd_float_centre(*points, mean);
    return status;
}

static double squared_norm(psd_floats a) {
    return fmax(cblas_dsdot((int)(a.rows * a.cols), a.at, 1, a.at, 1), 1e-30);
}

/* Writes the map from row `first` on, scaled to the total variance `share`. */
static psdlab_status place(psd_floats blend, size_t first, psd_floats map, double share,
                           psd_subset set) {
    enum { MOST_ROWS = 256 };
    PSD_ARENA(arena);
    psd_floats points = {0};
    psdlab_status status = embed_centred(&points, &arena, map, psd_some_rows(set, 0, MOST_ROWS));
    if (status)
        return status;
    float scale = (float)sqrt(share * (double)points.cols / squared_norm(points));
    for (size_t j = 0; j < map.cols; j++)
        for (size_t k = 0; k < map.rows; k++)
            psd_float_column(blend, j)[first + k] = scale * psd_float_column(map, j)[k];
    return PSDLAB_OK;
}

psdlab_status psd_blend(psd_floats *blend, psd_arena *arena, psd_floats first, psd_floats second,
                        double share, psd_subset set) {
    *blend = psd_take_floats(arena, first.rows + second.rows, first.cols);
    psdlab_status status = psd_arena_status(arena);
    if (status || (status = place(*blend, 0, first, 1 - share, set)))
        return status;
    return place(*blend, first.rows, second, share, set);
}

/* A little of the map's own scatter is added, so that a direction which these rows do not span
 * still comes before one that no row can. */
psdlab_status psd_keep_principal(psd_floats *map, psd_arena *arena, psd_subset set, size_t most) {
    enum { MOST_ROWS = 4096 };
    const double little = 0.01;
    PSD_ARENA(scratch);
    size_t side = map->rows;
    psd_floats points = {0}, scatter = psd_take_floats(&scratch, side, side);
    psd_floats axes = psd_take_floats(&scratch, side, psd_min(most, side));
    psd_floats kept = psd_take_floats(arena, axes.cols, map->cols);
    float *values = psd_take(&scratch, float, side);
    psdlab_status status = psd_arena_status(arena);
    if (status ||
        (status = embed_centred(&points, &scratch, *map, psd_some_rows(set, 0, MOST_ROWS))))
        return status;
    psd_float_outer_products(scatter, (float)(1 / squared_norm(points)), points);
    psd_float_outer_products(scatter, (float)(little / squared_norm(*map)), *map);
    int n = (int)side;
    if (LAPACKE_ssyevd(LAPACK_COL_MAJOR, 'V', 'L', n, scatter.at, n, values) != 0)
        return psd_fail(PSDLAB_NUMERICAL, "the embedded rows' scatter could not be factorised");
    for (size_t k = 0; k < axes.cols; k++) {
        const float *vector = psd_float_column(scatter, side - 1 - k);
        cblas_saxpy(n, copysignf(1, vector[cblas_isamax(n, vector, 1)]), vector, 1,
                    psd_float_column(axes, k), 1);
    }
    psd_float_product(kept, PSD_SET, 1, axes, *map, PSD_TN);
    *map = kept;
    return PSDLAB_OK;
}
