/* Gradient descent with Armijo steps. Meyer et al., (22) and (24).
 *
 * The paper halves a first step until f_new ≤ f − ½ s ‖grad‖², which takes some twenty trials near
 * a minimum. Here the search enters the same ladder of steps at a guess, and goes by
 * each trial's yield ρ = (f − f_new)/(s ‖grad‖²). On a parabola 1 − ρ is proportional to s, so one
 * trial tells on which rung ρ last reaches ½. */
#include "psd/polar_frameless.h"
#include "psd/shortlist.h"
#include "psd/solver.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_HALVINGS = 100, REFRESH_PERIOD = 64 };

typedef struct {
    const psd_set *set;
    const psd_space *space;
    const psdlab_fit_options *options;
    double *point, *next, *trial;
    psd_state state, trial_state;
    psd_line line;
    psd_shortlist *shortlist; /* each of these two may be NULL */
    psd_frameless *frameless;
    psd_matrix product;
    double *tangent;
    double cost, next_cost;
    double slope;                     /* ‖grad‖² */
    double step, yield, former_slope; /* of the last step accepted */
    double exact_cost;                /* when the state was last computed from G itself */
    psd_interrupt interrupt;
} descent;

static bool is_flat(const descent *d) {
    return d->space->geometry->is_flat;
}

static double cost_at(const descent *d, const psd_state *state, const double *point, double limit) {
    psd_matrix g = psd_factor(d->space, point);
    return d->shortlist ? psd_shortlist_evaluate(d->shortlist, state, g, limit)
                        : psd_evaluate(state, d->set, g, limit);
}

static void evaluate(descent *d) {
    d->cost = cost_at(d, &d->state, d->point, INFINITY);
    d->exact_cost = d->cost;
}

static void find_gradient(descent *d) {
    psd_count_gradients(d->set->data.count);
    psd_zero(d->product.at, d->product.rows * d->product.cols);
    if (d->shortlist)
        psd_shortlist_add_product(d->product, d->shortlist, &d->state);
    else
        psd_add_product(d->product, 1, d->set, &d->state);
    d->slope = d->frameless
                   ? psd_frameless_aim(d->frameless, d->point, d->product)
                   : d->space->geometry->gradient(d->tangent, d->space, d->point, d->product);
}

/* On a curve an accepted trial becomes `next` and takes over the state; a refused one changes
 * neither. */
static double try_on_curve(descent *d, double step, double limit) {
    if (!(d->frameless
              ? psd_frameless_move(d->frameless, d->trial, step)
              : d->space->geometry->retract(d->trial, d->space, d->point, step, d->tangent)))
        return INFINITY;
    double cost = cost_at(d, &d->trial_state, d->trial, limit);
    if (cost <= limit) {
        psd_swap_points(&d->trial, &d->next);
        psd_state former = d->state;
        d->state = d->trial_state;
        d->trial_state = former;
    }
    return cost;
}

/* Returns the yield, or −∞ if it is too low to tell. From ½ on, the step is accepted. */
static double try_step(descent *d, double step) {
    double limit = d->cost - 0.5 * step * d->slope;
    if (!(limit >= 0))
        return -INFINITY;
    double cost = is_flat(d) ? psd_line_cost(&d->line, d->set, &d->state, step, limit)
                             : try_on_curve(d, step, limit);
    double yield = (d->cost - cost) / (step * d->slope);
    if (!(cost <= limit))
        return yield < 0.5 ? yield : -INFINITY;
    d->step = step;
    d->next_cost = cost;
    d->former_slope = d->slope;
    return d->yield = fmax(yield, 0.5);
}

/* Rungs from a trial to the highest that a parabola would accept, or else to the next. */
static int rungs_to_go(double yield) {
    enum { MOST = 6 };
    double shortfall = 1 - yield;
    if (!(shortfall > 0 && isfinite(shortfall)))
        return 1;
    int rungs = abs(ilogb(shortfall) + 2);
    return rungs < 1 ? 1 : rungs > MOST ? MOST : rungs;
}

/* Steps zigzag, so the last one is a poor guess. Suppose that a share w of the last ‖grad‖² lay
 * along one direction of curvature κ, and the rest where f is flat. With x = s κ, that step had
 * 2 (1 − ρ) = w x, and multiplied ‖grad‖² by 1 − w + w (1 − x)². Those give w and x, and so the
 * curvature along the new gradient. Returns its inverse, the step at which ρ = ½. */
static double expected_step(const descent *d) {
    double bend = 2 * (1 - d->yield), growth = d->slope / d->former_slope;
    double x = 2 + (growth - 1) / bend;
    double ratio = growth / (bend * (1 - x) * (1 - x));
    return d->step * (ratio > 0 ? fmin(fmax(ratio, 1.0 / 32), 32) : 2);
}

static bool search_step(descent *d) {
    /* On a curve, where a trial is a pass, a step whose double would yield under 0.4 is final. */
    const double low_yield = is_flat(d) ? 0 : 0.7;
    /* As f ≥ 0, no step above 2f/‖grad‖² can pass: a top rung that needs no units. */
    double top = d->options->paper_rules ? 100 / sqrt(d->slope) : 2 * d->cost / d->slope;
    double guess = d->step > 0 ? expected_step(d) : top;
    int rung = guess < top ? ilogb(top / guess) + 1 : 0;
    if (is_flat(d))
        psd_line_start(&d->line, d->set, &d->state, psd_factor(d->space, d->tangent));
    /* Rungs count down from the top, and the search ends when these two meet. */
    int bottom = rung + MOST_HALVINGS, refused = -1, accepted = bottom;
    while (refused + 1 < accepted) {
        if (psd_should_stop(&d->interrupt))
            return false;
        double yield = try_step(d, ldexp(top, -rung));
        if (yield >= 0.5) {
            accepted = rung;
            refused = yield < low_yield ? rung - 1 : refused;
            rung -= rungs_to_go(yield);
        } else {
            refused = rung;
            rung += rungs_to_go(yield);
        }
        rung = rung <= refused ? refused + 1 : rung >= accepted ? accepted - 1 : rung;
    }
    return accepted < bottom;
}

/* Returns whether the step was the last. */
static bool take_step(descent *d, size_t iteration) {
    if (is_flat(d))
        d->space->geometry->retract(d->next, d->space, d->point, d->step, d->tangent);
    double tolerance = d->options->tolerance;
    bool converged = (d->options->paper_rules && d->next_cost <= tolerance) ||
                     psd_has_settled(d->space, tolerance, d->point, d->cost, d->next, d->next_cost);
    psd_swap_points(&d->point, &d->next);
    d->cost = d->next_cost;
    if (is_flat(d)) {
        /* An updated state carries rounding errors the size of its past values. */
        if (iteration % REFRESH_PERIOD == 0 || d->cost < 1e-6 * d->exact_cost)
            evaluate(d);
        else
            psd_line_advance(&d->state, &d->line, d->set, d->step);
    }
    return converged;
}

static psdlab_ending descend(descent *d, size_t *iterations) {
    const psdlab_monitor *monitor = &d->options->monitor;
    if (!psd_show(monitor, 0, d->point))
        return PSDLAB_CANCELLED;
    evaluate(d);
    while (*iterations < d->options->max_iterations) {
        find_gradient(d);
        if (!isfinite(d->cost) || !isfinite(d->slope))
            return PSDLAB_DIVERGED;
        if (d->slope == 0)
            return PSDLAB_CONVERGED;
        if (!search_step(d))
            return PSDLAB_STALLED;
        bool converged = take_step(d, ++*iterations);
        if (!psd_show(monitor, *iterations, d->point))
            return PSDLAB_CANCELLED;
        if (converged)
            return PSDLAB_CONVERGED;
    }
    return PSDLAB_EXHAUSTED;
}

psdlab_status psd_solve_batch(psd_problem *problem, psdlab_fit_report *report) {
    psd_arena *arena = problem->arena;
    const psd_space *space = &problem->space;
    descent d = {
        .set = &problem->set,
        .space = space,
        .options = problem->options,
        .point = problem->point,
        .next = psd_take(arena, double, space->point_size),
        .state = psd_take_state(arena, &problem->set, space->rank),
        .product = psd_take_matrix(arena, space->dim, space->rank),
        .tangent = psd_take(arena, double, space->tangent_size),
    };
    if (is_flat(&d)) {
        d.line = psd_take_line(arena, d.set, space->rank);
    } else {
        d.trial = psd_take(arena, double, space->point_size);
        d.trial_state = psd_take_state(arena, d.set, space->rank);
        d.shortlist = psd_take_shortlist(arena, d.set, space->rank);
        d.frameless = psd_take_frameless(arena, space, d.tangent);
    }
    psdlab_status status = psd_arena_status(arena);
    if (status)
        return status;
    report->ending = descend(&d, &report->iterations);
    problem->point = d.point;
    return psd_interrupt_status(&d.interrupt);
}
