#include "psd/geometry.h"

static const psd_geometry *const geometries[] = {
    [PSDLAB_FLAT] = &psd_flat,
    [PSDLAB_POLAR] = &psd_polar,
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
