/* Nocedal and Wright, Numerical Optimization, Algorithm 7.5, with weak Wolfe steps.
 *
 *   s  a past move, as a tangent       y  the change of gradient over it
 *
 * Tangents are in orthonormal coordinates that turn little from one point to the next. So the
 * history is kept as it is, and only the direction built from it is projected on the current
 * tangent space. That keeps it a descent direction: ⟨g, P H g⟩ = ⟨g, H g⟩ > 0. */
#include "psd/lbfgs.h"

#include "psd/solver.h"

#include <math.h>

enum { MEMORY = 10, MOST_TRIALS = 60, SMALL_STEPS = 3 };

static const double FIRST_RIDGE = 1e-2, LEAST_RIDGE = 1e-13;

typedef struct {
    double *point, *gradient;
    double cost;
} iterate;

struct psd_lbfgs {
    const psd_space *space;
    psd_objective objective;
    iterate current, best, trial;
    psd_matrix product, moves, changes; /* s and y, as rings */
    double *direction;                  /* steps go against it */
    double curvatures[MEMORY];          /* ⟨s, y⟩ */
    size_t history_count;
    double ridge; /* of the preconditioner */
    bool ridge_matters;
    psd_interrupt interrupt;
};

static iterate take_iterate(psd_arena *arena, const psd_space *space) {
    return (iterate){psd_take(arena, double, space->point_size),
                     psd_take(arena, double, space->tangent_size), 0};
}

psd_lbfgs *psd_take_lbfgs(psd_arena *arena, const psd_space *space) {
    psd_lbfgs room = {
        .space = space,
        .current = take_iterate(arena, space),
        .best = take_iterate(arena, space),
        .trial = take_iterate(arena, space),
        .product = psd_take_matrix(arena, space->dim, space->rank),
        .moves = psd_take_matrix(arena, space->tangent_size, MEMORY),
        .changes = psd_take_matrix(arena, space->tangent_size, MEMORY),
        .direction = psd_take(arena, double, space->tangent_size),
    };
    return psd_take_copy(arena, &room, sizeof room);
}

static void swap_iterates(iterate *a, iterate *b) {
    iterate former = *a;
    *a = *b;
    *b = former;
}

static double inner(const psd_lbfgs *l, const double *a, const double *b) {
    return psd_dot(a, b, l->space->tangent_size);
}

static bool evaluate(iterate *at, const psd_lbfgs *l) {
    const psd_space *space = l->space;
    at->cost =
        l->objective.evaluate(l->objective.context, l->product, psd_factor(space, at->point));
    return isfinite(at->cost) &&
           isfinite(space->geometry->gradient(at->gradient, space, at->point, l->product));
}

static size_t slot(const psd_lbfgs *l, size_t age) {
    return (l->history_count + MEMORY - 1 - age) % MEMORY;
}

/* q ← H₀ q. Without a history, that is the step that would cancel the cost if it were linear. */
static void scale_direction(psd_lbfgs *l) {
    const psd_geometry *geometry = l->space->geometry;
    size_t size = l->space->tangent_size;
    const double *y = l->history_count ? psd_column(l->changes, slot(l, 0)) : l->current.gradient;
    double scale = l->history_count       ? l->curvatures[slot(l, 0)]
                   : l->current.cost != 0 ? fabs(l->current.cost)
                                          : 1;
    double *preconditioned = l->trial.gradient; /* free until the search */
    if (geometry->precondition) {
        psd_copy(psd_view(preconditioned, size, 1), psd_view(y, size, 1));
        l->ridge_matters = geometry->precondition((double *[]){l->direction, preconditioned}, 2,
                                                  l->space, l->current.point, l->ridge);
    }
    psd_scale(l->direction, scale / inner(l, y, geometry->precondition ? preconditioned : y), size);
}

/* direction = H g, by the two-loop recursion. The history outgrows the cache, so each pass over q
 * also takes the product that the next one needs. */
static void find_direction(psd_lbfgs *l) {
    size_t size = l->space->tangent_size, count = psd_min(l->history_count, MEMORY);
    double *q = l->direction, weights[MEMORY];
    psd_copy(psd_view(q, size, 1), psd_view(l->current.gradient, size, 1));
    double product = inner(l, psd_column(l->moves, slot(l, 0)), q);
    for (size_t age = 0; age < count; age++) {
        const double *next = age + 1 < count ? psd_column(l->moves, slot(l, age + 1)) : q;
        weights[age] = product / l->curvatures[slot(l, age)];
        product = psd_kernels->add_then_dot(q, -weights[age], psd_column(l->changes, slot(l, age)),
                                            next, size);
    }
    scale_direction(l);
    product = count ? inner(l, psd_column(l->changes, slot(l, count - 1)), q) : 0;
    for (size_t age = count; age-- > 0;) {
        const double *next = age > 0 ? psd_column(l->changes, slot(l, age - 1)) : q;
        double weight = weights[age] - product / l->curvatures[slot(l, age)];
        product =
            psd_kernels->add_then_dot(q, weight, psd_column(l->moves, slot(l, age)), next, size);
    }
    if (l->space->geometry->project)
        l->space->geometry->project(q, l->space, l->current.point);
}

/* Leaves in `best` an iterate that meets the Armijo condition and, if it can, the curvature
 * condition. Returns the step to it, or 0. Bisection also copes with the kinks of a hinge loss
 * (Lewis and Overton, 2013). */
static double search_step(psd_lbfgs *l) {
    double rate = inner(l, l->current.gradient, l->direction);
    /* A curved geometry's steps multiply W's eigenvalues, and a long one can collapse some for
     * good. Its tangents have no units, so one limit suits all data. */
    double longest = l->space->geometry->has_straight_steps
                         ? INFINITY
                         : 1 / sqrt(inner(l, l->direction, l->direction));
    double step = fmin(1, longest), low = 0, high = INFINITY;
    for (int trials = 0; trials < MOST_TRIALS && rate > 0 && !psd_should_stop(&l->interrupt);
         trials++) {
        bool reached = l->space->geometry->retract(l->trial.point, l->space, l->current.point, step,
                                                   l->direction) &&
                       evaluate(&l->trial, l);
        if (reached && l->trial.cost < l->current.cost - 1e-4 * step * rate) {
            low = step;
            swap_iterates(&l->best, &l->trial);
            if (inner(l, l->best.gradient, l->direction) <= 0.9 * rate || step == longest)
                break;
        } else {
            high = step;
        }
        if (high - low < 0.01 * low)
            break;
        step = isinf(high) ? fmin(4 * step, longest) : low > 0 ? (low + high) / 2 : high / 3;
    }
    return low;
}

static void update_history(psd_lbfgs *l, double step) {
    size_t size = l->space->tangent_size, i = l->history_count % MEMORY;
    double curvature = step * (inner(l, l->current.gradient, l->direction) -
                               inner(l, l->best.gradient, l->direction));
    if (!(curvature > 0))
        return;
    psd_kernels->scale(psd_column(l->moves, i), -step, l->direction, size);
    psd_add_scaled(psd_column(l->changes, i), l->best.gradient, -1, l->current.gradient, size);
    l->curvatures[i] = curvature;
    l->history_count++;
}

/* On a curved geometry, an eigenvalue of W that collapses early takes long to grow back. The ridge
 * slows the eigenvalues below it, and is lowered only when progress is slow. Returns whether it was
 * lowered. */
static bool lower_ridge(psd_lbfgs *l, bool is_small_step) {
    bool is_slow = l->current.cost - l->best.cost < 0.01 * l->ridge * fabs(l->current.cost);
    if (!l->ridge_matters || l->ridge <= LEAST_RIDGE || !(is_small_step || is_slow))
        return false;
    l->ridge /= 4;
    return true;
}

static psdlab_ending descend(psd_lbfgs *l, const psdlab_fit_options *options, size_t *iterations) {
    if (!psd_call_monitor(&options->monitor, 0, l->current.point))
        return PSDLAB_CANCELLED;
    if (!evaluate(&l->current, l))
        return PSDLAB_DIVERGED;
    /* One small step says little when the history is poor, so convergence takes several in a row.
     */
    for (size_t small_steps = 0; small_steps < SMALL_STEPS;) {
        if (inner(l, l->current.gradient, l->current.gradient) == 0)
            break;
        if (*iterations == options->max_iterations)
            return PSDLAB_EXHAUSTED;
        find_direction(l);
        double step = search_step(l);
        if (l->interrupt.seen)
            return PSDLAB_CANCELLED;
        if (step == 0 && l->history_count == 0)
            return small_steps ? PSDLAB_CONVERGED : PSDLAB_STALLED;
        if (step == 0) {
            l->history_count = 0;
            continue;
        }
        update_history(l, step);
        bool is_small_step = psd_has_converged(l->space, options->tolerance, l->current.point,
                                               l->current.cost, l->best.point, l->best.cost);
        small_steps = !lower_ridge(l, is_small_step) && is_small_step ? small_steps + 1 : 0;
        swap_iterates(&l->current, &l->best);
        if (!psd_call_monitor(&options->monitor, ++*iterations, l->current.point))
            return PSDLAB_CANCELLED;
    }
    return PSDLAB_CONVERGED;
}

psdlab_status psd_lbfgs_minimise(double *point, double *cost, psd_lbfgs *lbfgs,
                                 psd_objective objective, const psdlab_fit_options *options,
                                 psdlab_fit_report *report) {
    size_t size = lbfgs->space->point_size;
    lbfgs->objective = objective;
    lbfgs->history_count = report->iterations = 0;
    lbfgs->current.cost = NAN;
    lbfgs->ridge = FIRST_RIDGE;
    lbfgs->ridge_matters = false;
    lbfgs->interrupt.seen = false;
    psd_copy(psd_view(lbfgs->current.point, size, 1), psd_view(point, size, 1));
    report->ending = descend(lbfgs, options, &report->iterations);
    psd_copy(psd_view(point, size, 1), psd_view(lbfgs->current.point, size, 1));
    if (cost)
        *cost = lbfgs->current.cost;
    return psd_interrupt_status(&lbfgs->interrupt);
}
