/* The polar geometry: W = U B Uᵀ. Meyer et al., (20) and (21).
 *
 *   U  d × r   orthonormal: the subspace          point    [G, U, R]
 *   R  r × r   B = R Rᵀ, and G = U R              tangent  [√λ Δ, √(1 − λ) K]
 *   Δ  d × r   2 (I − U Uᵀ) S̄ U B
 *   K  r × r   Rᵀ Uᵀ S̄ U R, symmetric
 *
 * Both come from M = S̄G alone: S̄ U B = M Rᵀ and K = Rᵀ Uᵀ M. */
#include "psd/polar_shared.h"

#include "base/factorise.h"
#include "psd/polar_minibatch.h"
#include "psd/polar_tall.h"
#include "psd/precondition.h"

#include <math.h>

static psdlab_status measure(psd_space *space) {
    if (!(space->lambda >= 0 && space->lambda <= 1))
        return psd_invalid("lambda must be between 0 and 1");
    size_t tall = space->dim * space->rank, square = space->rank * space->rank;
    space->point_size = 2 * tall + square;
    space->tangent_size = tall + square;
    space->scratch_size = tall + 5 * square;
    space->has_fixed_scale = space->lambda == 1;
    return PSDLAB_OK;
}

static bool is_full(const psd_space *space) {
    return space->rank == space->dim;
}

/* G = Z Σ Vᵀ gives U = Z Vᵀ and R = V Σ Vᵀ = UᵀG. At full rank U = I will do, which saves the
 * products with U. */
static psdlab_status complete(double *point, const psd_space *space) {
    psd_polar_point p = psd_as_polar(space, point);
    psd_tall_and_square work = psd_polar_split(space, space->scratch);
    if (is_full(space)) {
        psd_set_identity(p.u);
        psd_copy(p.r, p.g);
        return PSDLAB_OK;
    }
    psdlab_status status = psd_svd(work.tall, work.rest, work.square, p.g);
    if (status)
        return status;
    psd_multiply_nn(p.u, PSD_SET, 1, work.tall, work.square);
    psd_multiply_tn(p.r, p.u, p.g);
    return PSDLAB_OK;
}

static double gradient(double *tangent, const psd_space *space, const double *point,
                       psd_matrix product) {
    psd_polar_point p = psd_as_polar(space, point);
    psd_tall_and_square out = psd_polar_split(space, tangent),
                        work = psd_polar_split(space, space->scratch);
    psd_matrix within = is_full(space) ? product : work.square, across = work.tall;

    if (!is_full(space))
        psd_multiply_tn(within, p.u, product);
    psd_multiply_tn(out.square, p.r, within);
    psd_symmetrise(out.square);
    psd_scale(out.square.at, sqrt(1 - space->lambda), space->rank * space->rank);

    if (psd_subspace_moves(space)) {
        psd_copy(across, product);
        psd_multiply_nn(across, PSD_ADD, -1, p.u, within);
        psd_multiply_nt(out.tall, PSD_SET, 2 * sqrt(space->lambda), across, p.r);
    } else {
        psd_zero(out.tall.at, space->dim * space->rank);
    }
    return psd_dot(tangent, tangent, space->tangent_size);
}

bool psd_polar_move(double *next, const psd_space *space, const double *point, double step,
                    const double *tangent) {
    psd_polar_point from = psd_as_polar(space, point), to = psd_as_polar(space, next);
    psd_tall_and_square along = psd_polar_split(space, tangent),
                        work = psd_polar_split(space, space->scratch);

    /* U ← qf(U − λ s Δ) */
    if (psd_subspace_moves(space)) {
        psd_add_scaled(work.tall.at, from.u.at, -step * sqrt(space->lambda), along.tall.at,
                       space->dim * space->rank);
        if (!psd_qf(to.u, work.tall, work.rest))
            return false;
    } else {
        psd_copy(to.u, from.u);
    }

    /* R ← R exp(−½ (1 − λ) s K) */
    if (!psd_exp_symmetric(work.square, -step * sqrt(1 - space->lambda) / 2, along.square,
                           work.rest))
        return false;
    psd_multiply_nn(to.r, PSD_SET, 1, from.r, work.square);
    return true;
}

void psd_polar_form_factor(double *point, const psd_space *space) {
    psd_polar_point p = psd_as_polar(space, point);
    if (is_full(space))
        psd_copy(p.g, p.r);
    else
        psd_multiply_nn(p.g, PSD_SET, 1, p.u, p.r);
}

static bool retract(double *next, const psd_space *space, const double *point, double step,
                    const double *tangent) {
    if (!psd_polar_move(next, space, point, step, tangent))
        return false;
    psd_polar_form_factor(next, space);
    return true;
}

static void project(double *tangent, const psd_space *space, const double *point) {
    psd_matrix u = psd_as_polar(space, point).u, delta = psd_polar_split(space, tangent).tall;
    psd_matrix within = psd_polar_split(space, space->scratch).square;
    if (!psd_subspace_moves(space))
        return;
    psd_multiply_tn(within, u, delta);
    psd_multiply_nn(delta, PSD_ADD, -1, u, within);
}

/* The cost's curvature in Δ goes as B². This removes one power of B: Δ ← Δ B⁻¹. */
static bool precondition(double *const *tangents, size_t count, const psd_space *space,
                         const double *point, double ridge) {
    size_t r = space->rank;
    psd_polar_point p = psd_as_polar(space, point);
    psd_tall_and_square work = psd_polar_split(space, space->scratch);
    psd_matrix inverse = work.square, spare = psd_view(work.rest, r, r);
    bool ridge_matters =
        psd_precondition_shape(tangents, count, space->dim * r, p.r, ridge, space->scratch);
    if (!psd_subspace_moves(space))
        return ridge_matters;
    psd_multiply_nt(inverse, PSD_SET, 1, p.r, p.r);
    psd_invert_with_ridge(inverse, ridge, spare);
    for (size_t t = 0; t < count; t++) {
        psd_matrix delta = psd_polar_split(space, tangents[t]).tall;
        psd_copy(work.tall, delta);
        psd_multiply_nn(delta, PSD_SET, 1, work.tall, inverse);
    }
    return ridge_matters;
}

const psd_geometry psd_polar = {
    .measure = measure,
    .complete = complete,
    .gradient = gradient,
    .retract = retract,
    .precondition = precondition,
    .project = project,
    .take_curve = psd_take_polar_tall,
    .take_fused_step = psd_take_polar_minibatch,
};
