/* Stochastic gradient steps on a space, one mini-batch at a time. */
#pragma once

#include "psd/average.h"
#include "psd/fused_step.h"
#include "psd/solver.h"

/* Observations by their indices. */
typedef struct {
    const uint32_t *indices;
    size_t count;
} psd_selection;

typedef struct {
    const psd_set *set;
    const psd_space *space;
    size_t batch_size;
    psd_minibatch batch;
    double *point, *next, *tangent;
    psd_matrix product;
    psd_fused_step *fused; /* takes the steps, unless it is NULL */

    psdlab_schedule schedule;
    size_t steps_taken;
    /* The schedule's unit is 1/μ, one over the running curvature, or 1/max(‖G‖², 1). */
    bool follows_curvature, divides_by_factor;
    double gradient_norm, curvature; /* each is learned from the first gradient if it is 0 */

    psd_average *average; /* or NULL */
    size_t first_averaged;

    /* After an interrupt, the functions that take a selection do no more work. */
    psd_interrupt interrupt;
} psd_stepper;

psd_stepper psd_take_stepper(const psd_problem *problem);

static inline double psd_steps_in(const psd_stepper *stepper, size_t observations) {
    return (double)observations / (double)stepper->batch_size;
}

/* Takes the schedule and the way of choosing steps from the options. */
psdlab_status psd_stepper_configure(psd_stepper *stepper, const psdlab_fit_options *options,
                                    double steps_per_epoch);
void psd_stepper_average(psd_stepper *stepper, psd_average *room, psdlab_average average,
                         size_t total_steps);

/* The average or, if that has not begun, the last iterate. */
void psd_stepper_result(psd_matrix factor, const psd_stepper *stepper);

/* Goes back to a point and a number of steps, and forgets the average. */
void psd_stepper_restart(psd_stepper *stepper, const double *point, size_t steps_taken);

/* One step, on the mini-batch as it has been filled. False if it diverges. */
bool psd_stepper_step(psd_stepper *stepper);

/* Takes a step for each mini-batch of the selection. False if the steps diverge,
 * or after an interrupt. */
bool psd_stepper_run(psd_stepper *stepper, psd_selection selection);

/* At the stepper's point: the cost of the selection, and the mean norm μ of its mini-batches'
 * gradients. */
double psd_stepper_cost(psd_stepper *stepper, psd_selection selection);
double psd_stepper_gradient_norm(psd_stepper *stepper, psd_selection selection);
