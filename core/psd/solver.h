/* A solver sees a set of observations and a space, and nothing of what is behind them. */
#pragma once

#include "psd/geometry.h"
#include "psd/observations.h"

typedef struct {
    psd_set set;
    psd_space space;
    const psdlab_fit_options *options;
    psd_arena *arena; /* solvers take all their memory before the first iteration */
    double *point;    /* the start; on return its G is the result */
} psd_problem;

psdlab_status psd_solve_batch(psd_problem *problem, psdlab_fit_report *report);
psdlab_status psd_solve_online(psd_problem *problem, psdlab_fit_report *report);

/* Adds to psdlab_gradient_count(). */
void psd_count_gradients(size_t observations);

/* Whether a step changed the cost, or G, by no more than the given fraction. Meyer et al., (24). */
bool psd_has_converged(const psd_space *space, double tolerance, const double *point, double cost,
                       const double *next, double next_cost);

/* False if the caller wants to stop. */
static inline bool psd_call_monitor(const psdlab_monitor *monitor, size_t step,
                                    const double *factor) {
    return !monitor->watch || monitor->watch(monitor->context, step, factor);
}
