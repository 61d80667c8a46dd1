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
    /* The last A₀ that was factorised without a shift has A ⪰ share · A₀ ⪰ share · floor · I. */
    double share, floor;
    psd_matrix root, halfway; /* S with S Sᵀ = M = (A + t I)⁻¹, and Sᵀ times a vector */
    psd_matrix powers;        /* z of the pair at hand, M z, M²z and M³z */
} pola;

/* Finds Mᵏz from the power before it. */
static void raise_to(const pola *p, size_t k) {
    psd_multiply_tn(p->halfway, p->root, psd_columns(p->powers, k - 1, 1));
    psd_multiply_nn(psd_columns(p->powers, k, 1), PSD_SET, 1, p->root, p->halfway);
}

/* zᵀMᵏz */
static double moment(const pola *p, size_t k) {
    return psd_dot(psd_column(p->powers, k / 2), psd_column(p->powers, k - k / 2), p->root.rows);
}

/* A rise of t by this share is left to a series, whose error is about its cube. */
static const double SMALL_RISE = 3e-4;

/* Climbs from t = 0 to the root of 1/(zᵀM z) = a, and leaves that t's M z in place of the first
 * power. The left side is concave and rising, so a Newton step never lands above the root. Halley's
 * is taken if it stays in bounds. If the root is negative it returns some negative number, with M
 * still at t = 0. Returns NaN if A has lost its definiteness. */
static double find_shift(const pola *p, double step, double clearance) {
    enum { MOST_STEPS = 50 };
    double shift = 0, least = 0, most = step * moment(p, 0);
    for (int steps = 0;
         steps < MOST_STEPS && psd_inverse_cholesky(p->root, p->problem.range.metric, shift);
         steps++) {
        raise_to(p, 1);
        double first = moment(p, 1), second = moment(p, 2);
        double newton = (step * first - 1) * first / second;
        if (shift == 0 ? newton <= clearance : fabs(newton) <= clearance)
            return shift + newton;
        raise_to(p, 2);
        double halley = newton / (1 - newton * (moment(p, 3) / second - second / first));
        if (fabs(newton) <= SMALL_RISE * shift) {
            double *u = psd_column(p->powers, 1);
            raise_to(p, 3);
            psd_add_scaled(u, u, -halley, psd_column(p->powers, 2), p->root.rows);
            psd_add_scaled(u, u, halley * halley, psd_column(p->powers, 3), p->root.rows);
            return shift + halley;
        }
        least = fmax(least, shift + newton);
        most = newton < 0 ? shift : most;
        shift += halley;
        shift = shift >= least && shift < most ? shift : sqrt(least * most);
    }
    return NAN;
}

/* A − a z zᵀ has at most one negative eigenvalue, −t, and its eigenvector is u = M z. Some three
 * Cholesky factorisations find them for less than one eigendecomposition, and the first tells
 * whether there is such an eigenvalue. Adds t u uᵀ/‖u‖² to A, which cancels it. */
static bool cancel_negative_eigenvalue(pola *p, double step) {
    const psd_matrix *a = &p->problem.range.metric;
    /* Eigenvalues are left this far above 0, so that rounding never takes one below. */
    double clearance = 1e-12 * (psd_trace(*a) + 1);
    if (p->share > 0) {
        psd_multiply_tn(p->halfway, p->root, psd_columns(p->powers, 0, 1));
        p->share -= step * psd_dot(p->halfway.at, p->halfway.at, a->rows); /* a zᵀA₀⁻¹z */
        if (p->share * p->floor > clearance)
            return true;
    }
    double shift = find_shift(p, step, clearance);
    if (shift < -clearance) {
        p->share = 1 - step * moment(p, 1);
        p->floor = 1 / psd_dot(p->root.at, p->root.at, a->rows * a->rows);
        return true;
    }
    p->share = 0;
    psd_kernels->add_outer(a, shift / moment(p, 2), psd_column(p->powers, 1));
    for (size_t i = 0; i < a->rows; i++)
        psd_column(*a, i)[i] += clearance;
    return !isnan(shift);
}

/* Visits the listed pairs from `first` up to `end`. Returns as a sweep does. */
static psdlab_ending visit_pairs(pola *p, size_t first, size_t end) {
    psd_pairwise *problem = &p->problem;
    psd_matrix *a = &problem->range.metric, points = problem->range.points;
    psdlab_ending ending = PSDLAB_CONVERGED;
    for (size_t i = first; i < end; i++) {
        size_t index = psd_listed_pair(problem, i, problem->count);
        psdlab_pair pair = problem->pairs[index];
        double distance = psd_kernels->quadratic_form(psd_column(p->powers, 1), p->powers.at, a,
                                                      psd_column(points, pair.first),
                                                      psd_column(points, pair.second));
        double sign = problem->relations[index], length = problem->start_distances[index];
        double loss = sign * (distance - p->threshold) + 1;
        if (loss <= 0)
            continue;
        double step = loss / (length * length + 1 + p->gamma);
        if (sign > 0 && !cancel_negative_eigenvalue(p, step))
            return PSDLAB_DIVERGED;
        psd_kernels->add_outer(a, -sign * step, p->powers.at);
        p->threshold = fmax(1, p->threshold + sign * step);
        ending = PSDLAB_EXHAUSTED;
    }
    return ending;
}

static psdlab_ending run_epoch(void *method) {
    pola *p = method;
    size_t rank = p->root.rows, count = p->problem.count;
    size_t block = psd_pairs_per_check(rank * rank * rank + 1000);
    psdlab_ending ending = PSDLAB_CONVERGED;
    for (size_t first = 0; first < count && ending != PSDLAB_DIVERGED; first += block) {
        if (psd_should_stop(&p->problem.interrupt))
            return PSDLAB_CANCELLED;
        psdlab_ending part = visit_pairs(p, first, psd_min(first + block, count));
        ending = part == PSDLAB_CONVERGED ? ending : part;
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
    p.powers = psd_take_padded(&arena, rank, 4);
    if ((status = psd_arena_status(&arena)))
        return status;
    p.gamma = gamma == PSDLAB_AUTO ? 1 / psd_online_step(&p.problem, options->epochs) : gamma;
    scale_to_unit_distance(&p.problem);
    return psd_run_epochs(&p.problem, run_epoch, &p, options, report);
}
