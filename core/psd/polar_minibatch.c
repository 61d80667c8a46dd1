/* With n vectors, of which k have a residual, S̄ = X E Xᵀ/n has rank k.
 *
 *   X  d × k   those vectors       E  k × k   their residuals, on a diagonal
 *   A  r × k   UᵀX                 Z  r × k   RᵀA = GᵀX
 *   P  d × k   X − U A             F  r × k   R Z E
 *
 *   Δ = 2 P Fᵀ/n                   K = Z E Zᵀ/n
 *
 * If k is well below r, neither is formed and a step costs O(d r k), with N = ZᵀZ E in place of K:
 * R exp(c Z E Zᵀ) = R + F c φ(c N) Zᵀ for φ(x) = (eˣ − 1)/x. */
#include "psd/polar_minibatch.h"

#include "base/factorise.h"
#include "psd/polar_shared.h"

#include <math.h>

typedef struct {
    psd_fused_step base;
    const psd_space *space;
    double *tangent, *scratch;
    /* Their columns are cut to the k of the present step. */
    psd_matrix a, weighted, f, z, p; /* `weighted` is Z E */
    psd_matrix gram, n;              /* PᵀP and N */
    double count;
} polar_step;

static double cost(psd_fused_step *fused, const psd_minibatch *batch, const double *point) {
    polar_step *s = (polar_step *)fused;
    psd_polar_point at = psd_as_polar(s->space, point);
    psd_set within = batch->set; /* the same observations, in the coordinates of U */
    s->a.cols = within.data.count;
    psd_embed_inputs(s->a, &batch->set, at.u);
    within.data.inputs = s->a.at;
    within.data.dim = s->a.rows;
    return psd_evaluate(&batch->state, &within, at.r, INFINITY);
}

static bool is_low_rank(const polar_step *s) {
    return s->p.cols <= PSD_MOST_UPDATE_RANK && 5 * s->p.cols <= 4 * s->space->rank;
}

static double full_gradient(const polar_step *s, psd_matrix u) {
    const psd_space *space = s->space;
    psd_tall_and_square out = psd_polar_split(space, s->tangent);
    if (psd_subspace_moves(space)) {
        double scale = 2 * sqrt(space->lambda) / s->count;
        psd_multiply_nt(out.square, PSD_SET, 1, s->a, s->f);
        psd_multiply_nt(out.tall, PSD_SET, scale, s->p, s->f);
        psd_multiply_nn(out.tall, PSD_ADD, -scale, u, out.square);
    }
    psd_multiply_nt(out.square, PSD_SET, sqrt(1 - space->lambda) / s->count, s->weighted, s->z);
    psd_symmetrise(out.square);
    return psd_dot(s->tangent, s->tangent, space->tangent_size);
}

/* ‖Z E Zᵀ‖² = Tr(N N) and ‖P Fᵀ‖² = ⟨PᵀP, FᵀF⟩. */
static double low_rank_gradient(polar_step *s, psd_matrix u) {
    size_t k = s->p.cols;
    double lambda = s->space->lambda;
    psd_matrix other = psd_view(s->scratch, k, k);
    s->n = psd_view(s->n.at, k, k);
    psd_multiply_tn(s->n, s->z, s->weighted);
    psd_transpose(other, PSD_SET, 1, s->n);
    double slope = (1 - lambda) * psd_dot(s->n.at, other.at, k * k);
    if (psd_subspace_moves(s->space)) {
        s->gram = psd_view(s->gram.at, k, k);
        psd_multiply_nn(s->p, PSD_ADD, -1, u, s->a);
        psd_gram(s->gram, s->p);
        psd_gram(other, s->f);
        slope += 4 * lambda * psd_dot(s->gram.at, other.at, k * k);
    }
    return slope < 0 ? 0 : slope / (s->count * s->count);
}

static double gradient(psd_fused_step *fused, psd_minibatch *batch, const double *point) {
    polar_step *s = (polar_step *)fused;
    psd_polar_point at = psd_as_polar(s->space, point);
    s->count = (double)batch->set.data.count;
    psd_minibatch_prune(batch, &s->a);
    size_t k = s->a.cols = s->weighted.cols = s->f.cols = batch->set.data.count;
    s->z = psd_columns(batch->state.embedding, 0, k);
    s->p = psd_view(batch->copies.inputs, at.u.rows, k); /* X, so far */
    psd_kernels->scale_columns(&s->weighted, &s->z, batch->state.residuals);
    psd_multiply_nn(s->f, PSD_SET, 1, at.r, s->weighted);
    return is_low_rank(s) ? low_rank_gradient(s, at.u) : full_gradient(s, at.u);
}

static bool low_rank_retract(const polar_step *s, double *point, double step) {
    const psd_space *space = s->space;
    psd_polar_point at = psd_as_polar(space, point);
    if (psd_subspace_moves(space)) {
        psd_update_qf(at.u, 2 * space->lambda * step / s->count, s->p, s->gram, s->f, s->scratch);
        if (!psd_keep_orthonormal(at.u, space->scratch))
            return false;
    }
    size_t k = s->p.cols;
    double c = -(1 - space->lambda) * step / (2 * s->count);
    psd_matrix phi = psd_view(s->scratch, k, k), left = s->a; /* A is no longer needed */
    if (!psd_exp_ratio(phi, c, s->n, phi.at + k * k))
        return false;
    psd_multiply_nn(left, PSD_SET, c, s->f, phi);
    psd_multiply_nt(at.r, PSD_ADD, 1, left, s->z);
    return true;
}

static bool retract(psd_fused_step *fused, double **point, double **spare, double step) {
    polar_step *s = (polar_step *)fused;
    if (is_low_rank(s))
        return low_rank_retract(s, *point, step);
    if (!psd_polar_move(*spare, s->space, *point, step, s->tangent))
        return false;
    psd_swap_points(point, spare);
    return true;
}

psd_fused_step *psd_take_polar_minibatch(psd_arena *arena, const psd_space *space,
                                         const psd_minibatch *batch, double *tangent) {
    if (batch->set.form != &psd_vectors)
        return NULL;
    size_t r = space->rank, capacity = batch->set.data.count,
           few = psd_min(r, PSD_MOST_UPDATE_RANK);
    polar_step room = {
        .base = {cost, gradient, retract, psd_polar_form_factor},
        .space = space,
        .tangent = tangent,
        .scratch = psd_take(arena, double, psd_update_qf_scratch_size(r, few) + 5 * few * few),
        .a = psd_take_matrix(arena, r, capacity),
        .weighted = psd_take_padded(arena, r, capacity),
        .f = psd_take_matrix(arena, r, capacity),
        .gram = psd_take_matrix(arena, few, few),
        .n = psd_take_matrix(arena, few, few),
    };
    return psd_take_copy(arena, &room, sizeof room);
}
