/* Stochastic gradient steps on a space, one mini-batch at a time. */
#pragma once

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
    psdlab_schedule schedule;
    double step_unit; /* 1/μ */
    size_t steps_taken;
} psd_stepper;

psd_stepper psd_take_stepper(const psd_problem *problem);

void psd_stepper_restart(psd_stepper *stepper, const double *point, psdlab_schedule schedule);

/* Takes a step for each mini-batch of the selection. False if the point is lost on the way. */
bool psd_stepper_run(psd_stepper *stepper, psd_selection selection);

/* At the stepper's point: the cost of the selection, and the mean norm μ of its mini-batches'
 * gradients. */
double psd_stepper_cost(psd_stepper *stepper, psd_selection selection);
double psd_stepper_gradient_norm(psd_stepper *stepper, psd_selection selection);
