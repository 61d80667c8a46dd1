#include "psd/line_function.h"

#include "psd/curve.h"
#include "psd/evaluator.h"

#include <math.h>

/* ---- Along a straight line in G, each prediction is a quadratic in the step size ---- */

enum { REFRESH_PERIOD = 64 };

typedef struct {
    psd_line_function base;
    const psd_set *set;
    const psd_space *space;
    psd_state state;
    psd_line line;
    psd_matrix product;
    double *tangent;
    size_t steps;
    double exact_cost; /* when the state was last computed from G itself */
} straight;

static void straight_start(psd_line_function *phi) {
    straight *s = (straight *)phi;
    phi->cost = psd_evaluate(&s->state, s->set, psd_factor(s->space, phi->point), INFINITY);
    s->exact_cost = phi->cost;
}

static double straight_gradient(psd_line_function *phi) {
    straight *s = (straight *)phi;
    psd_zero(s->product.at, s->product.rows * s->product.cols);
    psd_add_product(s->product, 1, s->set, &s->state);
    double slope = s->space->geometry->gradient(s->tangent, s->space, phi->point, s->product);
    psd_line_start(&s->line, s->set, &s->state, psd_factor(s->space, s->tangent));
    return slope;
}

static double straight_value(psd_line_function *phi, double step, double limit) {
    const straight *s = (const straight *)phi;
    return psd_line_cost(&s->line, s->set, &s->state, step, limit);
}

static void straight_advance(psd_line_function *phi, double step, double cost) {
    straight *s = (straight *)phi;
    psd_swap_points(&phi->point, &phi->previous);
    s->space->geometry->retract(phi->point, s->space, phi->previous, step, s->tangent);
    phi->cost = cost;
    /* An updated state carries rounding errors the size of its past values. */
    if (++s->steps % REFRESH_PERIOD == 0 || cost < 1e-6 * s->exact_cost)
        straight_start(phi);
    else
        psd_line_advance(&s->state, &s->line, s->set, step);
}

static psd_line_function *take_straight(const psd_problem *problem, double *spare) {
    psd_arena *arena = problem->arena;
    const psd_space *space = &problem->space;
    straight s = {
        .base = {problem->point, spare, NAN, true, straight_start, straight_gradient,
                 straight_value, straight_advance},
        .set = &problem->set,
        .space = space,
        .state = psd_take_state(arena, &problem->set, space->rank),
        .line = psd_take_line(arena, &problem->set, space->rank),
        .product = psd_take_matrix(arena, space->dim, space->rank),
        .tangent = psd_take(arena, double, space->tangent_size),
    };
    return psd_take_copy(arena, &s, sizeof s);
}

/* ---- Along a curve, each value takes a retraction and a pass ---- */

typedef struct {
    psd_line_function base;
    const psd_space *space;
    psd_curve *curve;
    psd_evaluator *evaluator;
    psd_state state, trial_state;
    psd_matrix product;
    double *trial;
} curved;

static void curved_start(psd_line_function *phi) {
    curved *c = (curved *)phi;
    phi->cost =
        c->evaluator->evaluate(c->evaluator, &c->state, psd_factor(c->space, phi->point), INFINITY);
}

static double curved_gradient(psd_line_function *phi) {
    curved *c = (curved *)phi;
    psd_zero(c->product.at, c->product.rows * c->product.cols);
    c->evaluator->add_product(c->product, c->evaluator, &c->state);
    return c->curve->gradient(c->curve, phi->point, c->product);
}

/* A trial within the limit takes over the state, and waits in `previous` for the step. */
static double curved_value(psd_line_function *phi, double step, double limit) {
    curved *c = (curved *)phi;
    if (!c->curve->retract(c->curve, c->trial, step))
        return INFINITY;
    double cost = c->evaluator->evaluate(c->evaluator, &c->trial_state,
                                         psd_factor(c->space, c->trial), limit);
    if (cost <= limit) {
        psd_swap_points(&c->trial, &phi->previous);
        psd_state former = c->state;
        c->state = c->trial_state;
        c->trial_state = former;
    }
    return cost;
}

static void curved_advance(psd_line_function *phi, double step, double cost) {
    (void)step;
    psd_swap_points(&phi->point, &phi->previous);
    phi->cost = cost;
}

static psd_line_function *take_curved(const psd_problem *problem, double *spare) {
    psd_arena *arena = problem->arena;
    const psd_space *space = &problem->space;
    curved c = {
        .base = {problem->point, spare, NAN, false, curved_start, curved_gradient, curved_value,
                 curved_advance},
        .space = space,
        .curve = psd_take_curve(arena, space),
        .evaluator = psd_take_evaluator(arena, &problem->set, space->rank),
        .state = psd_take_state(arena, &problem->set, space->rank),
        .trial_state = psd_take_state(arena, &problem->set, space->rank),
        .product = psd_take_matrix(arena, space->dim, space->rank),
        .trial = psd_take(arena, double, space->point_size),
    };
    return psd_take_copy(arena, &c, sizeof c);
}

psd_line_function *psd_take_line_function(const psd_problem *problem) {
    double *spare = psd_take(problem->arena, double, problem->space.point_size);
    return problem->space.geometry->has_straight_steps ? take_straight(problem, spare)
                                                       : take_curved(problem, spare);
}
