/* Online descent over shuffled epochs. Meyer et al., (23): after t observations the step is
 * (c/μ) · n t₀/(n t₀ + t), which is the schedule with alpha = 1 and a delay of t₀ epochs. */
#include "psd/stepper.h"
#include "sgd/schedule.h"

#include <math.h>

static double steps_in(const psd_stepper *stepper, size_t observations) {
    return (double)observations / (double)stepper->batch_size;
}

/* A subset of few steps ends before the noise of a large step shows, and so picks too large a one.
 */
static size_t subset_size(const psd_stepper *stepper, const psdlab_fit_options *options) {
    return options->search_size ? options->search_size : psd_max(4096, 512 * stepper->batch_size);
}

/* c and t₀ from 2⁻³ … 2³, by the cost that one epoch on the subset reaches. */
static psdlab_schedule search_schedule(psd_stepper *stepper, const double *start,
                                       psd_selection subset) {
    double best_cost = INFINITY, best_c = 0.125, best_t0 = 0.125;
    for (int c_power = -3; c_power <= 3; c_power++)
        for (int t0_power = -3; t0_power <= 3; t0_power++) {
            double c = ldexp(1, c_power), t0 = ldexp(1, t0_power);
            psd_stepper_restart(stepper, start,
                                (psdlab_schedule){c, 1, t0 * steps_in(stepper, subset.count)});
            double cost =
                psd_stepper_run(stepper, subset) ? psd_stepper_cost(stepper, subset) : NAN;
            if (cost < best_cost) {
                best_cost = cost;
                best_c = c;
                best_t0 = t0;
            }
        }
    return (psdlab_schedule){best_c, 1, best_t0 * steps_in(stepper, stepper->set->data.count)};
}

static psdlab_ending run_epochs(psd_problem *problem, psd_stepper *stepper, uint32_t *order,
                                psdlab_fit_report *report) {
    const psdlab_fit_options *options = problem->options;
    psd_selection all = {order, problem->set.data.count};
    psd_selection subset = {order, psd_min(subset_size(stepper, options), all.count)};
    psdlab_random random = options->random;
    report->schedule = options->schedule;
    if (!psd_show(&options->monitor, 0, problem->point))
        return PSDLAB_CANCELLED;

    psdlab_random_order(&random, (uint32_t)all.count, order);
    psd_stepper_restart(stepper, problem->point, report->schedule);
    double gradient_norm = psd_stepper_gradient_norm(stepper, subset);
    if (gradient_norm == 0) /* the few violated constraints may all lie outside the subset */
        gradient_norm = psd_stepper_gradient_norm(stepper, all);
    if (!isfinite(gradient_norm))
        return PSDLAB_DIVERGED;
    if (gradient_norm == 0)
        return PSDLAB_CONVERGED;
    stepper->step_unit = 1 / gradient_norm;
    if (options->step_choice == PSDLAB_STEP_SEARCH)
        report->schedule = search_schedule(stepper, problem->point, subset);

    psd_stepper_restart(stepper, problem->point, report->schedule);
    while (report->iterations < options->epochs) {
        if (report->iterations > 0)
            psdlab_random_order(&random, (uint32_t)all.count, order);
        if (!psd_stepper_run(stepper, all))
            return PSDLAB_DIVERGED;
        psd_copy(psd_factor(stepper->space, problem->point),
                 psd_factor(stepper->space, stepper->point));
        if (!psd_show(&options->monitor, ++report->iterations, problem->point))
            return PSDLAB_CANCELLED;
    }
    return PSDLAB_EXHAUSTED;
}

psdlab_status psd_solve_online(psd_problem *problem, psdlab_fit_report *report) {
    const psdlab_fit_options *options = problem->options;
    if (options->batch_size == 0)
        return psd_invalid("batch_size must be positive");
    psdlab_status status = psd_check_schedule(options->schedule);
    if (status)
        return status;
    psd_stepper stepper = psd_take_stepper(problem);
    uint32_t *order = psd_take(problem->arena, uint32_t, problem->set.data.count);
    if ((status = psd_arena_status(problem->arena)))
        return status;
    report->ending = run_epochs(problem, &stepper, order, report);
    return PSDLAB_OK;
}
