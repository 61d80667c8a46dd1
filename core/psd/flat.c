/* The flat geometry: W = G Gᵀ with the Euclidean metric on G. Meyer et al., (9) and (10). */
#include "psd/geometry.h"

static psdlab_status measure(psd_space *space) {
    space->point_size = space->tangent_size = space->dim * space->rank;
    return PSDLAB_OK;
}

/* grad f = 2 S̄G */
static double gradient(double *tangent, const psd_space *space, const double *point,
                       psd_matrix product) {
    (void)point;
    psd_add_scaled(tangent, product.at, 1, product.at, space->tangent_size);
    return psd_dot(tangent, tangent, space->tangent_size);
}

static bool retract(double *next, const psd_space *space, const double *point, double step,
                    const double *tangent) {
    psd_add_scaled(next, point, -step, tangent, space->point_size);
    return true;
}

const psd_geometry psd_flat = {
    .has_straight_steps = true,
    .measure = measure,
    .gradient = gradient,
    .retract = retract,
};
