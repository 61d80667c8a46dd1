#include "psd/geometry.h"

static const psd_geometry *const geometries[] = {
    [PSDLAB_FLAT] = &psd_flat,
    [PSDLAB_POLAR] = &psd_polar,
    [PSDLAB_AFFINE] = &psd_affine,
    [PSDLAB_AFFINE_FIRST_ORDER] = &psd_affine_first_order,
    [PSDLAB_LOG_EUCLIDEAN] = &psd_log_euclidean,
};

psdlab_status psd_take_space(psd_space *space, psd_arena *arena, const psdlab_fit_options *options,
                             size_t dim, size_t rank) {
    if ((size_t)options->geometry >= sizeof geometries / sizeof *geometries)
        return psd_invalid("geometry is not a known one");
    *space = (psd_space){.geometry = geometries[options->geometry],
                         .dim = dim,
                         .rank = rank,
                         .lambda = options->lambda};
    psdlab_status status = space->geometry->measure(space);
    space->scratch = psd_take(arena, double, space->scratch_size);
    return status;
}

psdlab_status psd_make_point(double *point, const psd_space *space, const double *factor) {
    psd_copy(psd_factor(space, point), psd_factor(space, factor));
    return space->geometry->complete ? space->geometry->complete(point, space) : PSDLAB_OK;
}
