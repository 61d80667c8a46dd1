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
#include "psd/polar_walk.h"

#include "base/factorise.h"

#include <math.h>

struct psd_walk {
    const psd_space *space;
    double *tangent, *scratch;
    /* Their columns are cut to the k of the present step. */
    psd_matrix a, weighted, f, z, p; /* `weighted` is Z E */
    psd_matrix gram, n;              /* PᵀP and N */
    double count;
};

psd_walk *psd_take_walk(psd_arena *arena, const psd_space *space, const psd_minibatch *batch,
                        double *tangent) {
    if (space->geometry != &psd_polar || batch->set.form != &psd_vectors)
        return NULL;
    size_t r = space->rank, capacity = batch->set.data.count, few = psd_min(r, PSD_MOST_PULLS);
    psd_walk room = {
        .space = space,
        .tangent = tangent,
        .scratch = psd_take(arena, double, psd_turn_scratch_size(r, few) + 5 * few * few),
        .a = psd_take_matrix(arena, r, capacity),
        .weighted = psd_take_padded(arena, r, capacity),
        .f = psd_take_matrix(arena, r, capacity),
        .gram = psd_take_matrix(arena, few, few),
        .n = psd_take_matrix(arena, few, few),
    };
    return psd_take_copy(arena, &room, sizeof room);
}

double psd_walk_cost(psd_walk *walk, const psd_minibatch *batch, const double *point) {
    psd_polar_point at = psd_as_polar(walk->space, point);
    psd_set within = batch->set; /* the same observations, in the coordinates of U */
    walk->a.cols = within.data.count;
    psd_embed_inputs(walk->a, &batch->set, at.u);
    within.data.inputs = walk->a.at;
    within.data.dim = walk->a.rows;
    return psd_evaluate(&batch->state, &within, at.r, INFINITY);
}

static bool has_few(const psd_walk *walk) {
    return walk->p.cols <= PSD_MOST_PULLS && 5 * walk->p.cols <= 4 * walk->space->rank;
}

static double aim_with_many(const psd_walk *walk, psd_matrix u) {
    const psd_space *space = walk->space;
    psd_tall_and_square out = psd_polar_split(space, walk->tangent);
    if (psd_subspace_moves(space)) {
        double scale = 2 * sqrt(space->lambda) / walk->count;
        psd_multiply_nt(out.square, PSD_SET, 1, walk->a, walk->f);
        psd_multiply_nt(out.tall, PSD_SET, scale, walk->p, walk->f);
        psd_multiply_nn(out.tall, PSD_ADD, -scale, u, out.square);
    }
    psd_multiply_nt(out.square, PSD_SET, sqrt(1 - space->lambda) / walk->count, walk->weighted,
                    walk->z);
    psd_symmetrise(out.square);
    return psd_dot(walk->tangent, walk->tangent, space->tangent_size);
}

/* ‖Z E Zᵀ‖² = Tr(N N) and ‖P Fᵀ‖² = ⟨PᵀP, FᵀF⟩. */
static double aim_with_few(psd_walk *walk, psd_matrix u) {
    size_t k = walk->p.cols;
    double lambda = walk->space->lambda;
    psd_matrix other = psd_view(walk->scratch, k, k);
    walk->n = psd_view(walk->n.at, k, k);
    psd_multiply_tn(walk->n, walk->z, walk->weighted);
    psd_transpose(other, PSD_SET, 1, walk->n);
    double slope = (1 - lambda) * psd_dot(walk->n.at, other.at, k * k);
    if (psd_subspace_moves(walk->space)) {
        walk->gram = psd_view(walk->gram.at, k, k);
        psd_multiply_nn(walk->p, PSD_ADD, -1, u, walk->a);
        psd_gram(walk->gram, walk->p);
        psd_gram(other, walk->f);
        slope += 4 * lambda * psd_dot(walk->gram.at, other.at, k * k);
    }
    return slope < 0 ? 0 : slope / (walk->count * walk->count);
}

double psd_walk_aim(psd_walk *walk, psd_minibatch *batch, const double *point) {
    psd_polar_point at = psd_as_polar(walk->space, point);
    walk->count = (double)batch->set.data.count;
    psd_minibatch_prune(batch, &walk->a);
    size_t k = walk->a.cols = walk->weighted.cols = walk->f.cols = batch->set.data.count;
    walk->z = psd_columns(batch->state.embedding, 0, k);
    walk->p = psd_view(batch->copies.inputs, at.u.rows, k); /* X, so far */
    psd_kernels->scale_columns(&walk->weighted, &walk->z, batch->state.residuals);
    psd_multiply_nn(walk->f, PSD_SET, 1, at.r, walk->weighted);
    return has_few(walk) ? aim_with_few(walk, at.u) : aim_with_many(walk, at.u);
}

static bool move_with_few(const psd_walk *walk, double *point, double step) {
    const psd_space *space = walk->space;
    psd_polar_point at = psd_as_polar(space, point);
    if (psd_subspace_moves(space)) {
        psd_turn_frame(at.u, 2 * space->lambda * step / walk->count, walk->p, walk->gram, walk->f,
                       walk->scratch);
        if (!psd_keep_orthonormal(at.u, space->scratch))
            return false;
    }
    size_t k = walk->p.cols;
    double c = -(1 - space->lambda) * step / (2 * walk->count);
    psd_matrix phi = psd_view(walk->scratch, k, k), left = walk->a; /* A is no longer needed */
    if (!psd_exp_ratio(phi, c, walk->n, phi.at + k * k))
        return false;
    psd_multiply_nn(left, PSD_SET, c, walk->f, phi);
    psd_multiply_nt(at.r, PSD_ADD, 1, left, walk->z);
    return true;
}

bool psd_walk_move(psd_walk *walk, double **point, double **spare, double step) {
    if (has_few(walk))
        return move_with_few(walk, *point, step);
    if (!psd_polar_move(*spare, walk->space, *point, step, walk->tangent))
        return false;
    psd_swap_points(point, spare);
    return true;
}
