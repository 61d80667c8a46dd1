/* ITML and LogDet-KL: Bregman projections in the LogDet divergence D. They minimise
 * D(A, I) + γ Σ D(ξ, y) subject to δ (p − ξ) ≤ 0 for each pair.
 *
 *   p = zᵀA z   a pair's squared distance      δ   +1 for an upper bound, −1 for a lower one
 *   y   its bound                              ξ   the bound after slack
 *   λ = δ ν     its dual variable with δ's sign; an equality's has either sign
 *
 * Every projection keeps A⁻¹ = I + Σ λ z zᵀ and 1/ξ = 1/y − λ/γ, so ξ needs no array. */
#include "base/factorise.h"
#include "baselines/pairwise.h"

typedef struct {
    psd_pairwise problem;
    double tolerance;
    double inverse_gamma, share;    /* 1/γ and γ/(γ + 1) */
    double *inverse_bounds, *duals; /* 1/y and λ */
    psd_matrix triangle, mapped;    /* T with A = TᵀT, and T Z */
    uint32_t *active;               /* the pairs that the sweep projects on */
    psdlab_random random;
    double moved, total; /* the sweep's Σ |Δ| and Σ |λ|, weighed */
} bregman;

psdlab_itml_options psdlab_itml_defaults(void) {
    return (psdlab_itml_options){.gamma = 1, .tolerance = 1e-3, .max_sweeps = 50};
}

/* A distance of 0 is infinitely far in LogDet divergence, so a small one stands in for it. */
static void invert_bounds(const bregman *b) {
    const psd_pairwise *problem = &b->problem;
    for (size_t i = 0; i < problem->count; i++) {
        double small = problem->start_distances[i] / PSD_LARGEST_STRETCH;
        b->inverse_bounds[i] = 1 / (problem->bounds[i] > 0 ? problem->bounds[i] : small);
    }
}

/* A bound that holds and has λ = 0 needs no projection. From T Z, that takes O(r) a pair to see
 * instead of O(r²). One that the sweep goes on to break is listed for the next. */
static size_t list_active(const bregman *b) {
    enum { BLOCK = 256 };
    const psd_pairwise *problem = &b->problem;
    psd_multiply_nn(b->mapped, PSD_SET, 1, b->triangle, problem->range.points);
    size_t listed = 0;
    for (size_t first = 0; first < problem->count; first += BLOCK) {
        double distances[BLOCK];
        size_t count = psd_min(BLOCK, problem->count - first);
        psd_kernels->pair_distances(distances, &b->mapped, problem->pairs + first, count);
        for (size_t i = first; i < first + count; i++) {
            bool holds = problem->relations[i] * (distances[i - first] - problem->bounds[i]) < 0;
            b->active[listed] = (uint32_t)i;
            listed += (size_t)(!holds | (b->duals[i] != 0));
        }
    }
    return listed;
}

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* In a fixed order the errors go round and round, and a few sweeps become hundreds. A new random
 * stride through the list stops that as well as a shuffle does, for far fewer draws. With slack the
 * solution is unique, so the order changes only the way there. */
static void choose_order(bregman *b, uint32_t count) {
    if (count == 0)
        return;
    uint32_t at = psdlab_random_below(&b->random, count), stride = 0;
    do
        stride = 1 + psdlab_random_below(&b->random, count);
    while (common_divisor(count, stride) != 1);
    for (uint32_t i = 0; i < count; i++) {
        b->problem.order[i] = b->active[at];
        at += stride;
        at -= at >= count ? count : 0;
    }
}

/* Adding Δ to λ adds Δ to 1/p and takes Δ/γ from 1/ξ. They meet at Δ = γ/(γ + 1) (1/ξ − 1/p),
 * unless λ would first change sign. */
static inline double project(void *method, size_t index, double distance) {
    /* By relation. Limits, since a branch on the sign would be mispredicted. */
    static const double lowest[] = {-INFINITY, -INFINITY, 0}, highest[] = {0, INFINITY, INFINITY};
    bregman *b = method;
    double dual = b->duals[index], inverse = 1 / distance;
    double least = lowest[b->problem.relations[index] + 1] - dual;
    double most = highest[b->problem.relations[index] + 1] - dual;
    double change = b->share * (b->inverse_bounds[index] - b->inverse_gamma * dual - inverse);
    change = change < least ? least : change;
    change = change > most ? most : change;
    double shrink = 1 + change * distance, allowed = psd_limit_stretch(shrink);
    if (allowed != shrink)
        change = (allowed - 1) * inverse;
    b->duals[index] += change;
    /* Weighed by ‖z‖², as in A⁻¹: the huge λ of one very close pair must not decide. */
    double weight = b->problem.start_distances[index];
    b->moved += weight * fabs(change);
    b->total += weight * fabs(dual + change);
    return -change / allowed;
}

static psdlab_ending sweep(void *method) {
    bregman *b = method;
    size_t count = b->problem.count;
    if (b->inverse_gamma > 0) {
        psd_copy(b->triangle, b->problem.range.metric);
        if (!psd_cholesky(b->triangle))
            return PSDLAB_DIVERGED;
        count = list_active(b);
        choose_order(b, (uint32_t)count);
    } else {
        /* Without slack there may be no solution, and then the order is part of the answer. So it
         * is the one that defines the method: a cycle through all the pairs. */
        for (uint32_t i = 0; i < count; i++)
            b->problem.order[i] = i;
    }
    b->moved = b->total = 0;
    if (!psd_stretch_listed(&b->problem, count, project, b))
        return PSDLAB_DIVERGED;
    return b->moved <= b->tolerance * b->total ? PSDLAB_CONVERGED : PSDLAB_EXHAUSTED;
}

psdlab_status psdlab_itml(const psdlab_observations *observations,
                          const psdlab_itml_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report) {
    if (!(options->gamma > 0 && isfinite(1 / options->gamma)))
        return psd_invalid("gamma must be positive");
    if (!(options->tolerance >= 0))
        return psd_invalid("tolerance must not be negative");
    PSD_ARENA(arena);
    bregman b = {.tolerance = options->tolerance,
                 .inverse_gamma = 1 / options->gamma,
                 .random = psdlab_random_stream(0, "projections", 0)};
    b.share = 1 / (1 + b.inverse_gamma);
    psdlab_status status =
        psd_take_pairwise(&b.problem, &arena, observations, rank, factor, options->monitor);
    if (status)
        return status;
    b.inverse_bounds = psd_take(&arena, double, b.problem.count);
    b.duals = psd_take(&arena, double, b.problem.count);
    b.active = psd_take(&arena, uint32_t, b.problem.count);
    b.triangle = psd_take_matrix(&arena, rank, rank);
    b.mapped = psd_take_padded(&arena, rank, b.problem.range.points.cols);
    if ((status = psd_arena_status(&arena)))
        return status;
    invert_bounds(&b);
    return psd_run_sweeps(&b.problem, sweep, &b, options->max_sweeps, report);
}
