/* The affine-invariant geometry of full-rank W. Meyer et al., section 5.
 *
 * Any square factor G serves for W^½, since the two differ by a rotation that cancels. With the
 * tangent K = Gᵀ S̄ G:
 *
 *   exponential   W^½ exp(−s W^½ S̄ W^½) W^½ = G exp(−s K) Gᵀ
 *   first-order   W − s W S̄ W               = G (I − s K) Gᵀ, while that is positive definite */
#include "base/factorise.h"
#include "psd/geometry.h"
#include "psd/precondition.h"

static psd_matrix square_at(const psd_space *space, const double *at) {
    return psd_view(at, space->dim, space->dim);
}

static psdlab_status measure(psd_space *space) {
    if (space->rank != space->dim)
        return psd_invalid("the affine-invariant geometry needs rank equal to dim");
    space->point_size = space->tangent_size = space->dim * space->dim;
    space->scratch_size = 5 * space->point_size;
    return PSDLAB_OK;
}

static double gradient(double *tangent, const psd_space *space, const double *point,
                       psd_matrix product) {
    psd_multiply_tn(square_at(space, tangent), psd_factor(space, point), product);
    psd_symmetrise(square_at(space, tangent));
    return psd_dot(tangent, tangent, space->tangent_size);
}

static bool retract_exponential(double *next, const psd_space *space, const double *point,
                                double step, const double *tangent) {
    psd_matrix root = square_at(space, space->scratch);
    if (!psd_exp_symmetric(root, -step / 2, square_at(space, tangent), root.at + space->point_size))
        return false;
    psd_multiply_nn(psd_factor(space, next), PSD_SET, 1, psd_factor(space, point), root);
    return true;
}

static bool retract_first_order(double *next, const psd_space *space, const double *point,
                                double step, const double *tangent) {
    psd_matrix root = square_at(space, space->scratch);
    psd_set_identity(root);
    psd_add_scaled(root.at, root.at, -step, tangent, space->tangent_size);
    if (!psd_cholesky(root))
        return false;
    psd_multiply_nt(psd_factor(space, next), PSD_SET, 1, psd_factor(space, point), root);
    return true;
}

static bool precondition(double *const *tangents, size_t count, const psd_space *space,
                         const double *point, double ridge) {
    return psd_precondition_shape(tangents, count, 0, psd_factor(space, point), ridge,
                                  space->scratch);
}

const psd_geometry psd_affine = {
    .measure = measure,
    .gradient = gradient,
    .retract = retract_exponential,
    .precondition = precondition,
};

const psd_geometry psd_affine_first_order = {
    .measure = measure,
    .gradient = gradient,
    .retract = retract_first_order,
    .precondition = precondition,
};
