/* Gradient descent with an Armijo line search. Meyer et al., (22) and (24).
 *
 *   s  a step size, one of s₀ 2⁻ᵏ        k  the number of halvings
 *   ρ = (f − f_new)/(s ‖grad‖²), the gain ratio: the actual decrease over the predicted one
 *
 * The paper halves s₀ until ρ ≥ ½, which takes some twenty trials near a minimum. This search tries
 * the same step sizes, but starts at a guess and interpolates. If the cost is a parabola, 1 − ρ is
 * proportional to s, so one trial predicts the largest step size that has ρ ≥ ½. */
#include "psd/line_function.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_HALVINGS = 100 };

typedef struct {
    const psd_problem *problem;
    psd_line_function *phi;
    double slope;                               /* ‖grad‖² */
    double step, next_cost, gain, former_slope; /* of the last step accepted */
    psd_interrupt interrupt;
} descent;

/* Returns the gain ratio, or −∞ if it is too low to tell. From ½ on, the step is accepted. */
static double try_step(descent *d, double step) {
    double limit = d->phi->cost - 0.5 * step * d->slope;
    if (!(limit >= 0))
        return -INFINITY;
    double cost = d->phi->value(d->phi, step, limit);
    double gain = (d->phi->cost - cost) / (step * d->slope);
    if (!(cost <= limit))
        return gain < 0.5 ? gain : -INFINITY;
    d->step = step;
    d->next_cost = cost;
    d->former_slope = d->slope;
    return d->gain = fmax(gain, 0.5);
}

/* How many halvings or doublings lead from a trial to the largest step that a parabola would
 * accept. It is at least 1. */
static int halvings_to_go(double gain) {
    enum { MOST = 6 };
    double shortfall = 1 - gain;
    if (!(shortfall > 0 && isfinite(shortfall)))
        return 1;
    int halvings = abs(ilogb(shortfall) + 2);
    return halvings < 1 ? 1 : halvings > MOST ? MOST : halvings;
}

/* Steps zigzag, so the last one is a poor guess. Suppose that a share w of the last ‖grad‖² lay
 * along one direction of curvature κ, and the rest where f is linear. With x = s κ, that step had
 * 2 (1 − ρ) = w x, and multiplied ‖grad‖² by 1 − w + w (1 − x)². Those give w and x, and so the
 * curvature along the new gradient. Returns its inverse, the step at which ρ = ½. */
static double expected_step(const descent *d) {
    double bend = 2 * (1 - d->gain), growth = d->slope / d->former_slope;
    double x = 2 + (growth - 1) / bend;
    double ratio = growth / (bend * (1 - x) * (1 - x));
    return d->step * (ratio > 0 ? fmin(fmax(ratio, 1.0 / 32), 32) : 2);
}

/* False if no step is accepted, or after an interrupt. */
static bool search_step(descent *d) {
    /* Where trials are costly, a step is final if its double would have a gain ratio under 0.4. */
    const double low_gain = d->phi->is_cheap ? 0 : 0.7;
    /* As f ≥ 0, no step above 2f/‖grad‖² can pass. That gives an s₀ which needs no units. */
    double largest =
        d->problem->options->paper_rules ? 100 / sqrt(d->slope) : 2 * d->phi->cost / d->slope;
    double guess = d->step > 0 ? expected_step(d) : largest;
    int k = guess < largest ? ilogb(largest / guess) + 1 : 0;
    /* A refused k and an accepted one bracket the answer, and the search ends when they meet. */
    int too_many = k + MOST_HALVINGS, refused = -1, accepted = too_many;
    while (refused + 1 < accepted) {
        if (psd_should_stop(&d->interrupt))
            return false;
        double gain = try_step(d, ldexp(largest, -k));
        if (gain >= 0.5) {
            accepted = k;
            refused = gain < low_gain ? k - 1 : refused;
            k -= halvings_to_go(gain);
        } else {
            refused = k;
            k += halvings_to_go(gain);
        }
        k = k <= refused ? refused + 1 : k >= accepted ? accepted - 1 : k;
    }
    return accepted < too_many;
}

/* Returns whether the fit has converged. */
static bool take_step(const descent *d) {
    const psdlab_fit_options *options = d->problem->options;
    psd_line_function *phi = d->phi;
    double cost = phi->cost;
    phi->advance(phi, d->step, d->next_cost);
    return (options->paper_rules && d->next_cost <= options->tolerance) ||
           psd_has_converged(&d->problem->space, options->tolerance, phi->previous, cost,
                             phi->point, d->next_cost);
}

static psdlab_ending descend(descent *d, size_t *iterations) {
    const psdlab_fit_options *options = d->problem->options;
    psd_line_function *phi = d->phi;
    if (!psd_call_monitor(&options->monitor, 0, phi->point))
        return PSDLAB_CANCELLED;
    phi->start(phi);
    while (*iterations < options->max_iterations) {
        psd_count_gradients(d->problem->set.data.count);
        d->slope = phi->gradient(phi);
        if (!isfinite(phi->cost) || !isfinite(d->slope))
            return PSDLAB_DIVERGED;
        if (d->slope == 0)
            return PSDLAB_CONVERGED;
        if (!search_step(d))
            return PSDLAB_STALLED;
        bool converged = take_step(d);
        if (!psd_call_monitor(&options->monitor, ++*iterations, phi->point))
            return PSDLAB_CANCELLED;
        if (converged)
            return PSDLAB_CONVERGED;
    }
    return PSDLAB_EXHAUSTED;
}

psdlab_status psd_solve_batch(psd_problem *problem, psdlab_fit_report *report) {
    descent d = {.problem = problem, .phi = psd_take_line_function(problem)};
    if (!d.phi)
        return psd_arena_status(problem->arena);
    report->ending = descend(&d, &report->iterations);
    problem->point = d.phi->point;
    return psd_interrupt_status(&d.interrupt);
}
