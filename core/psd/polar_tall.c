/* With U = G R⁻¹ and M = S̄G, a step keeps to the span of G and M, and the rest is r × r:
 *
 *   K = GᵀM        V = UᵀM Rᵀ = R⁻ᵀ K Rᵀ        ¼ ΔᵀΔ = R MᵀM Rᵀ − VᵀV
 *
 * For c = 2 λ s, U − λ s Δ = U (I + c V) − c M Rᵀ has the Gram matrix TᵀT = I + ¼ c² ΔᵀΔ. So the
 * new G is G R⁻¹ (I + c V) E − c M Rᵀ E, where E is T⁻¹ times the new R. */
#include "psd/polar_tall.h"

#include "base/factorise.h"
#include "psd/polar_shared.h"

#include <math.h>

enum { LEAST_ASPECT = 6, LEAST_RANK = 4 };

/* Past any of these limits, polar.c takes the step. They apply to the condition number of R, to the
 * cancellation in R MᵀM Rᵀ, to s ‖M Rᵀ‖, which bounds how far a step moves U and R, and to the
 * drift. */
static const double MOST_CONDITION = 300, MOST_CANCELLED = 1e4, LONGEST_STEP = 2, MOST_DRIFT = 300;

/* In place of a U that is out of date, a point has NaN and then its drift: a bound on UᵀU − I, in
 * rounding errors. Each step adds one, and can multiply them all by ‖I + c V‖². */
static double drift_of(psd_polar_point point) {
    return isnan(point.u.at[0]) ? point.u.at[1] : 0;
}

typedef struct {
    psd_curve base;
    const psd_space *space;
    double *tangent, *point;
    psd_matrix product;
    bool is_plain;                   /* `tangent` holds polar.c's gradient */
    double direction_norm;           /* ‖M Rᵀ‖ */
    psd_matrix inverse, k, v, gram;  /* R⁻¹, K, V and ¼ ΔᵀΔ */
    psd_matrix first, second, third; /* working memory */
    int *pivots;
} tall_curve;

static double norm_of(psd_matrix square) {
    return sqrt(psd_dot(square.at, square.at, square.rows * square.cols));
}

static double plain_gradient(tall_curve *f) {
    psd_polar_point at = psd_as_polar(f->space, f->point);
    psd_tall_and_square work = psd_polar_split(f->space, f->space->scratch);
    if (drift_of(at) > 0) {
        psd_multiply_nn(work.tall, PSD_SET, 1, at.g, f->inverse);
        if (!psd_qf(at.u, work.tall, work.rest))
            return NAN;
    }
    f->is_plain = true;
    return psd_polar.gradient(f->tangent, f->space, f->point, f->product);
}

static double gradient(psd_curve *curve, double *point, psd_matrix product) {
    tall_curve *f = (tall_curve *)curve;
    psd_polar_point at = psd_as_polar(f->space, point);
    f->point = point;
    f->product = product;
    f->is_plain = false;
    if (!psd_invert(f->inverse, at.r, f->first.at, f->pivots) || drift_of(at) > MOST_DRIFT ||
        !(norm_of(at.r) * norm_of(f->inverse) <= MOST_CONDITION * (double)at.r.rows))
        return plain_gradient(f);
    psd_symmetric_tn(f->k, at.g, product);
    psd_multiply_tn(f->first, f->inverse, f->k);
    psd_multiply_nt(f->v, PSD_SET, 1, f->first, at.r);
    psd_gram(f->first, product);
    psd_multiply_nt(f->second, PSD_SET, 1, f->first, at.r);
    psd_multiply_nn(f->gram, PSD_SET, 1, at.r, f->second);
    double whole = psd_trace(f->gram), lambda = f->space->lambda, shape = norm_of(f->k);
    psd_gram(f->first, f->v);
    psd_add_scaled(f->gram.at, f->gram.at, -1, f->first.at, at.r.rows * at.r.cols);
    if (!(whole < MOST_CANCELLED * psd_trace(f->gram)))
        return plain_gradient(f);
    f->direction_norm = sqrt(whole);
    return 4 * lambda * psd_trace(f->gram) + (1 - lambda) * shape * shape;
}

/* out = I + scale · A */
static void add_to_identity(psd_matrix out, double scale, psd_matrix a) {
    psd_set_identity(out);
    psd_add_scaled(out.at, out.at, scale, a.at, a.rows * a.cols);
}

static bool retract(psd_curve *curve, double *next, double step) {
    tall_curve *f = (tall_curve *)curve;
    const psd_space *space = f->space;
    if (!f->is_plain && !(step * f->direction_norm <= LONGEST_STEP) && isnan(plain_gradient(f)))
        return false;
    if (f->is_plain)
        return psd_polar.retract(next, space, f->point, step, f->tangent);

    psd_polar_point from = psd_as_polar(space, f->point), to = psd_as_polar(space, next);
    double c = 2 * space->lambda * step;
    psd_matrix e = f->third;
    if (!psd_exp_symmetric(f->first, -step * (1 - space->lambda) / 2, f->k, space->scratch))
        return false;
    psd_multiply_nn(to.r, PSD_SET, 1, from.r, f->first);
    add_to_identity(f->first, c * c, f->gram);
    if (!psd_inverse_cholesky(f->first, f->first, 0))
        return false;
    psd_multiply_nn(e, PSD_SET, 1, f->first, to.r);

    add_to_identity(f->first, c, f->v);
    psd_multiply_nn(f->second, PSD_SET, 1, f->first, e);
    psd_multiply_nn(f->first, PSD_SET, 1, f->inverse, f->second);
    psd_multiply_nn(to.g, PSD_SET, 1, from.g, f->first);
    psd_multiply_tn(f->first, from.r, e);
    psd_multiply_nn(to.g, PSD_ADD, -c, f->product, f->first);
    double growth = 1 + c * norm_of(f->v);
    to.u.at[0] = NAN;
    to.u.at[1] = (drift_of(from) + 1) * growth * growth;
    return true;
}

psd_curve *psd_take_polar_tall(psd_arena *arena, const psd_space *space) {
    size_t r = space->rank;
    if (!psd_subspace_moves(space) || r < LEAST_RANK || space->dim < LEAST_ASPECT * r)
        return NULL;
    tall_curve room = {.base = {gradient, retract},
                       .space = space,
                       .tangent = psd_take(arena, double, space->tangent_size),
                       .pivots = psd_take(arena, int, r)};
    psd_matrix *squares[] = {&room.inverse, &room.k,      &room.v,    &room.gram,
                             &room.first,   &room.second, &room.third};
    for (size_t i = 0; i < sizeof squares / sizeof *squares; i++)
        *squares[i] = psd_take_matrix(arena, r, r);
    return psd_take_copy(arena, &room, sizeof room);
}
