/* LMNN by rounds of L-BFGS on L, where A = L Lᵀ. A round sees only the active set, whose cost is a
 * lower bound that is exact where the set was listed. A search of all pairs then gives the true
 * cost and the next set. As in a trust region, a round that raised the true cost is undone, and the
 * length of rounds follows how well the bound held. */
#include "baselines/fixed_range.h"
#include "baselines/lmnn_cost.h"
#include "psd/lbfgs.h"

#include <math.h>

enum { ACTIVE_PER_POINT = 256, FIRST_ROUND = 4, LONGEST_ROUND = 64 };
/* The mean D(i, j) at the start, in margins. */
#define START_DISTANCE 4.0

typedef struct {
    psd_range range;
    psd_lmnn_cost cost;
    psd_space space;
    psd_lbfgs *lbfgs;
    psd_matrix map, former_map, product; /* L, L before the round, and room for a gradient */
    size_t iterations;                   /* before this round */
    psdlab_status status;                /* of the last round */
} lmnn;

psdlab_lmnn_options psdlab_lmnn_defaults(void) {
    return (psdlab_lmnn_options){.targets = 3, .mu = 0.5, .tolerance = 1e-4, .max_iterations = 200};
}

static void set_metric(const lmnn *l, psd_matrix map) {
    psd_multiply_nt(l->range.metric, PSD_SET, 1, map, map);
}

static bool show_iteration(void *context, size_t step, const double *map) {
    const lmnn *l = context;
    if (step == 0)
        return true;
    set_metric(l, psd_factor(&l->space, map));
    return psd_range_call_monitor(&l->range, l->iterations + step);
}

/* The margin of 1 sets the scale of the solution, whatever the data's units. Starting near that
 * scale spares the first rounds a change that no active set would outlast. */
static void start_in_scale(const lmnn *l) {
    const psd_lmnn_cost *cost = &l->cost;
    size_t count = cost->k * cost->points.cols;
    psd_kernels->pair_distances(cost->margins, &cost->points, cost->targets, count);
    double sum = 0;
    for (size_t t = 0; t < count; t++)
        sum += cost->margins[t];
    double scale = sqrt(START_DISTANCE * (double)count / sum);
    psd_set_identity(l->map);
    psd_scale(l->map.at, isfinite(scale) ? scale : 1, l->space.point_size);
}

/* The gradient vanishes at L = 0 whatever the data, and while there are no impostors the cost is a
 * quadratic whose minimum a step can hit exactly. Refusing that step keeps L-BFGS out of the trap.
 */
static double evaluate_away_from_zero(void *context, psd_matrix product, psd_matrix map) {
    lmnn *l = context;
    const double *former = l->former_map.at;
    size_t size = l->space.point_size;
    if (psd_dot(map.at, map.at, size) < 1e-12 * psd_dot(former, former, size))
        return INFINITY;
    return psd_lmnn_evaluate(&l->cost, product, map);
}

/* Returns the true cost, and lists the active set. */
static double refresh(lmnn *l) {
    l->cost.exact = true;
    return psd_lmnn_evaluate(&l->cost, l->product, l->map);
}

static psdlab_ending descend(lmnn *l, const psdlab_lmnn_options *options) {
    psdlab_fit_options round = {.tolerance = options->tolerance};
    if (options->monitor.watch)
        round.monitor = (psdlab_monitor){show_iteration, l};
    size_t length = FIRST_ROUND; /* 0 once a single step on the active set has failed */
    double cost = refresh(l);
    while (isfinite(cost) && l->iterations < options->max_iterations) {
        l->cost.exact = length == 0 || l->cost.active.overflowed;
        round.max_iterations =
            psd_min(length ? length : FIRST_ROUND, options->max_iterations - l->iterations);
        psd_copy(l->former_map, l->map);
        psdlab_fit_report report;
        double bound = NAN;
        l->status =
            psd_lbfgs_minimise(l->map.at, &bound, l->lbfgs,
                               (psd_objective){evaluate_away_from_zero, l}, &round, &report);
        l->iterations += report.iterations;
        if (report.ending == PSDLAB_CANCELLED || report.iterations == 0)
            return report.ending;
        double reached = refresh(l), kept_share = (cost - reached) / (cost - bound);
        if (reached <= cost) {
            cost = reached;
            if (report.ending != PSDLAB_EXHAUSTED && cost - bound <= options->tolerance * cost)
                return PSDLAB_CONVERGED;
        } else {
            psd_copy(l->map, l->former_map);
            refresh(l);
        }
        if (kept_share > 0.75)
            length = psd_min(psd_max(2 * length, 1), LONGEST_ROUND);
        else if (!(kept_share > 0.25))
            length = report.iterations / 2;
    }
    return isfinite(cost) ? PSDLAB_EXHAUSTED : PSDLAB_DIVERGED;
}

/* With one class the minimum is A = 0, and with no targets it is anywhere. */
static bool has_triplets(const psd_lmnn_cost *cost, const uint32_t *classes) {
    bool two_classes = false, a_target = false;
    for (size_t i = 0; i < cost->points.cols; i++) {
        two_classes |= classes[i] != classes[0];
        a_target |= cost->targets[i * cost->k].second != i;
    }
    return two_classes && a_target;
}

static psdlab_ending solve(lmnn *l, const uint32_t *classes, const psdlab_lmnn_options *options) {
    if (!psd_range_call_monitor(&l->range, 0))
        return PSDLAB_CANCELLED;
    if (!has_triplets(&l->cost, classes))
        return PSDLAB_CONVERGED;
    start_in_scale(l);
    psdlab_ending ending = descend(l, options);
    if (l->iterations > 0)
        set_metric(l, l->map);
    return ending;
}

static psdlab_status check_options(const uint32_t *classes, const psdlab_lmnn_options *options) {
    if (!classes)
        return psd_invalid("classes is NULL");
    if (options->targets == 0)
        return psd_invalid("targets must be at least 1");
    if (!(options->mu > 0 && options->mu <= 1))
        return psd_invalid("mu must be above 0 and at most 1");
    return options->tolerance >= 0 ? PSDLAB_OK : psd_invalid("tolerance must not be negative");
}

psdlab_status psdlab_lmnn(const psdlab_observations *observations, const uint32_t *classes,
                          const psdlab_lmnn_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report) {
    PSD_ARENA(arena);
    lmnn l = {0};
    psdlab_fit_options flat = {.geometry = PSDLAB_FLAT};
    psdlab_status status = check_options(classes, options);
    if (status ||
        (status = psd_take_range(&l.range, &arena, observations, rank, factor, options->monitor)) ||
        (status = psd_take_space(&l.space, &arena, &flat, rank, rank)))
        return status;
    l.lbfgs = psd_take_lbfgs(&arena, &l.space);
    l.map = psd_take_matrix(&arena, rank, rank);
    l.former_map = psd_take_matrix(&arena, rank, rank);
    l.product = psd_take_matrix(&arena, rank, rank);
    double *mean = psd_take(&arena, double, rank);
    if ((status = psd_arena_status(&arena)))
        return status;

    size_t count = l.range.points.cols;
    psd_centre(l.range.points, mean);
    status = psd_take_lmnn_cost(&l.cost, &arena, l.range.points, classes,
                                psd_min(options->targets, count), options->mu,
                                count * psd_min(ACTIVE_PER_POINT, count));
    if (status)
        return status;
    *report = (psdlab_fit_report){.ending = solve(&l, classes, options)};
    report->iterations = l.iterations;
    if ((status = l.status) || (status = psd_interrupt_status(&l.cost.active.interrupt)))
        return status;
    psd_range_finish(&l.range, report);
    return PSDLAB_OK;
}
