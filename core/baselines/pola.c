/* POLA: each pair projects (A, b) towards δ (zᵀA z − b) + 1 ≤ 0, and then back onto A ⪰ 0, b ≥ 1.
 *
 *   δ   +1 for a similar pair, −1 for a dissimilar one      b   the threshold between the two
 *   ℓ = max(0, δ (zᵀA z − b) + 1)                           a = ℓ/(‖z‖⁴ + 1 + γ)   the step
 *
 * The points are first scaled so that the pairs' mean ‖z‖² is 1. Without that, the margin of 1 and
 * γ would mean something else on every data set. */
#include "base/factorise.h"
#include "baselines/pairwise.h"

#include <cblas.h>

typedef struct {
    psd_pairwise problem;
    double gamma, threshold;
    psd_matrix root, halfway;      /* S with S Sᵀ = (A + t I)⁻¹, and Sᵀz */
    double *difference, *solution; /* z of the pair at hand, and a vector to go with it */
} pola;

/* solution = (A + t I)⁻¹ z */
static bool solve_shifted(const pola *p, double shift) {
    size_t r = p->root.rows;
    psd_copy(p->root, p->problem.range.metric);
    for (size_t i = 0; i < r; i++)
        psd_column(p->root, i)[i] += shift;
    if (!psd_inverse_cholesky(p->root))
        return false;
    psd_multiply_tn(p->halfway, p->root, psd_view(p->difference, r, 1));
    psd_multiply_nn(psd_view(p->solution, r, 1), PSD_SET, 1, p->root, p->halfway);
    return true;
}

/* A − a z zᵀ has at most one negative eigenvalue, −t. Its eigenvector is u = (A + t I)⁻¹ z, and t
 * solves 1/(zᵀu) = a. The left side is concave and rising, so Newton's method climbs to t without
 * passing it. A few Cholesky factorisations cost less than one eigendecomposition, and the first
 * tells whether there is such an eigenvalue. Adds t u uᵀ/‖u‖² to A, which cancels it. */
static bool cancel_negative_eigenvalue(const pola *p, double step) {
    enum { MOST_STEPS = 50 };
    const psd_matrix *a = &p->problem.range.metric;
    /* Eigenvalues are left this far above 0, so that rounding never takes one below. */
    double clearance = 1e-12 * (psd_trace(*a) + 1), shift = 0, norm = 0;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        if (!solve_shifted(p, shift))
            return false;
        double product = psd_dot(p->difference, p->solution, a->rows);
        norm = psd_dot(p->solution, p->solution, a->rows);
        double rise = (step * product - 1) * product / norm;
        if (steps == 0 && rise < -clearance)
            return true;
        shift += rise;
        if (rise <= clearance)
            break;
    }
    psd_kernels->add_outer(a, shift / norm, p->solution);
    for (size_t i = 0; i < a->rows; i++)
        psd_column(*a, i)[i] += clearance;
    return true;
}

static psdlab_ending run_epoch(void *method) {
    pola *p = method;
    psd_pairwise *problem = &p->problem;
    psd_matrix *a = &problem->range.metric, points = problem->range.points;
    psdlab_ending ending = PSDLAB_CONVERGED;
    for (size_t i = 0; i < problem->count; i++) {
        size_t index = psd_listed_pair(problem, i, problem->count);
        psdlab_pair pair = problem->pairs[index];
        double distance = psd_kernels->quadratic_form(p->solution, p->difference, a,
                                                      psd_column(points, pair.first),
                                                      psd_column(points, pair.second));
        double sign = problem->relations[index], length = problem->start_distances[index];
        double loss = sign * (distance - p->threshold) + 1;
        if (loss <= 0)
            continue;
        double step = loss / (length * length + 1 + p->gamma);
        if (sign > 0 && !cancel_negative_eigenvalue(p, step))
            return PSDLAB_DIVERGED;
        psd_kernels->add_outer(a, -sign * step, p->difference);
        p->threshold = fmax(1, p->threshold + sign * step);
        ending = PSDLAB_EXHAUSTED;
    }
    return ending;
}

static void scale_to_unit_distance(const psd_pairwise *problem) {
    psd_matrix z = problem->range.points;
    if (problem->count == 0)
        return;
    double mean =
        cblas_dasum((int)problem->count, problem->start_distances, 1) / (double)problem->count;
    psd_scale(z.at, 1 / sqrt(mean), z.stride * z.cols);
    psd_scale(problem->start_distances, 1 / mean, problem->count);
}

psdlab_status psdlab_pola(const psdlab_observations *observations, double gamma,
                          const psdlab_epoch_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report) {
    if (gamma != PSDLAB_AUTO && !(gamma >= 0 && isfinite(gamma)))
        return psd_invalid("gamma must be finite and at least 0, or PSDLAB_AUTO");
    PSD_ARENA(arena);
    pola p = {.threshold = 1};
    psdlab_status status =
        psd_take_pairwise(&p.problem, &arena, observations, rank, factor, options->monitor);
    if (status)
        return status;
    for (size_t i = 0; i < p.problem.count; i++)
        if (p.problem.relations[i] == PSDLAB_EQUAL)
            return psd_invalid("relations must call each pair similar or dissimilar, not equal");
    p.root = psd_take_matrix(&arena, rank, rank);
    p.halfway = psd_take_matrix(&arena, rank, 1);
    p.difference = psd_take_padded(&arena, rank, 1).at;
    p.solution = psd_take_padded(&arena, rank, 1).at;
    if ((status = psd_arena_status(&arena)))
        return status;
    p.gamma = gamma == PSDLAB_AUTO ? 1 / psd_online_step(&p.problem, options->epochs) : gamma;
    scale_to_unit_distance(&p.problem);
    psd_run_epochs(&p.problem, run_epoch, &p, options, report);
    return PSDLAB_OK;
}
