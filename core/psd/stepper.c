#include "psd/stepper.h"

#include "sgd/schedule.h"

#include <math.h>

psd_stepper psd_take_stepper(const psd_problem *problem) {
    psd_arena *arena = problem->arena;
    const psd_space *space = &problem->space;
    size_t batch_size = psd_min(problem->options->batch_size, psd_max(problem->set.data.count, 1));
    return (psd_stepper){
        .set = &problem->set,
        .space = space,
        .batch_size = batch_size,
        .batch = psd_take_minibatch(arena, &problem->set, space->rank, batch_size),
        .point = psd_take(arena, double, space->point_size),
        .next = psd_take(arena, double, space->point_size),
        .tangent = psd_take(arena, double, space->tangent_size),
        .product = psd_take_matrix(arena, space->dim, space->rank),
    };
}

void psd_stepper_restart(psd_stepper *stepper, const double *point, psdlab_schedule schedule) {
    size_t size = stepper->space->point_size;
    psd_copy(psd_view(stepper->point, size, 1), psd_view(point, size, 1));
    stepper->schedule = schedule;
    stepper->steps_taken = 0;
}

/* Loads the mini-batch that starts at `first`, and returns its cost. */
static double evaluate_batch(psd_stepper *stepper, psd_selection selection, size_t first) {
    psd_minibatch *batch = &stepper->batch;
    psd_minibatch_fill(batch, stepper->set, selection.indices + first,
                       psd_min(stepper->batch_size, selection.count - first));
    return psd_evaluate(&batch->state, &batch->set, psd_factor(stepper->space, stepper->point),
                        INFINITY);
}

static void find_gradient(psd_stepper *stepper) {
    psd_matrix product = stepper->product;
    psd_zero(product.at, product.rows * product.cols);
    psd_add_product(product, 1, &stepper->batch.set, &stepper->batch.state);
    stepper->space->geometry->gradient(stepper->tangent, stepper->space, stepper->point, product);
}

static bool take_step(psd_stepper *stepper, double step) {
    const psd_space *space = stepper->space;
    if (space->geometry->is_flat) {
        /* G ← G − 2 s S̄G in place, which touches only the rows that the mini-batch does. */
        psd_add_product(psd_factor(space, stepper->point), -2 * step, &stepper->batch.set,
                        &stepper->batch.state);
        return true;
    }
    find_gradient(stepper);
    if (!space->geometry->retract(stepper->next, space, stepper->point, step, stepper->tangent))
        return false;
    psd_swap_points(&stepper->point, &stepper->next);
    return true;
}

bool psd_stepper_run(psd_stepper *stepper, psd_selection selection) {
    for (size_t first = 0; first < selection.count; first += stepper->batch_size) {
        double cost = evaluate_batch(stepper, selection, first);
        double step = stepper->step_unit * psd_step_size(stepper->schedule, ++stepper->steps_taken);
        /* A short last mini-batch gives each observation the same weight as the others do. */
        step *= (double)stepper->batch.set.data.count / (double)stepper->batch_size;
        if (!isfinite(cost) || (cost > 0 && !take_step(stepper, step)))
            return false;
    }
    return psd_all_finite(stepper->point, stepper->space->dim * stepper->space->rank);
}

double psd_stepper_cost(psd_stepper *stepper, psd_selection selection) {
    double sum = 0;
    for (size_t first = 0; first < selection.count; first += stepper->batch_size) {
        double cost = evaluate_batch(stepper, selection, first);
        sum += cost * (double)stepper->batch.set.data.count;
    }
    return sum / (double)selection.count;
}

double psd_stepper_gradient_norm(psd_stepper *stepper, psd_selection selection) {
    double sum = 0, batches = 0;
    for (size_t first = 0; first < selection.count; first += stepper->batch_size) {
        if (evaluate_batch(stepper, selection, first) != 0) {
            find_gradient(stepper);
            sum += sqrt(psd_dot(stepper->tangent, stepper->tangent, stepper->space->tangent_size));
        }
        batches++;
    }
    return sum > 0 || isnan(sum) ? sum / batches : 0;
}
