/* Online descent over shuffled epochs. Meyer et al., (23): after t observations the step is
 * (c/μ) · n t₀/(n t₀ + t), which is the schedule with alpha = 1 and a delay of t₀ epochs. */
#include "psd/step_search.h"

#include <math.h>
#include <string.h>

enum { MOST_HALVINGS = 30, PROBE_SIZE = 128 };

typedef struct {
    psd_stepper stepper;
    psd_average average;
    const psdlab_fit_options *options;
    double *checkpoint, *result; /* the point after the last whole epoch, and its G or mean */
    uint32_t *order;
    uint32_t probe[PROBE_SIZE]; /* a few observations, whose cost shows divergence */
    double first_cost;
    psdlab_random random;
    psd_step_search *search; /* or NULL */
} online;

/* A run on a small subset ends before the noise of a large step shows, and would pick that step. */
static size_t subset_size(const psd_stepper *stepper, const psdlab_fit_options *options) {
    size_t usual = psd_max(4096, 512 * stepper->batch_size);
    return psd_min(options->search_size ? options->search_size : usual, stepper->set->data.count);
}

/* False, with an ending, if the gradients at the start leave nothing to do. */
static bool choose_schedule(online *o, psdlab_ending *ending) {
    psd_stepper *stepper = &o->stepper;
    psd_selection all = {o->order, stepper->set->data.count};
    psd_selection subset = {o->order, subset_size(stepper, o->options)};
    if (stepper->follows_curvature || stepper->divides_by_factor) /* any gradient will do */
        subset.count = psd_min(stepper->batch_size, all.count);
    psd_stepper_restart(stepper, o->checkpoint, 0);
    stepper->gradient_norm = psd_stepper_gradient_norm(stepper, subset);
    if (stepper->gradient_norm == 0) /* the few violated constraints may all lie elsewhere */
        stepper->gradient_norm = psd_stepper_gradient_norm(stepper, all);
    if (!isfinite(stepper->gradient_norm) || stepper->gradient_norm == 0) {
        *ending = stepper->gradient_norm == 0 ? PSDLAB_CONVERGED : PSDLAB_DIVERGED;
        return false;
    }
    if (o->search) {
        stepper->schedule = psd_search_step(o->search, stepper, o->checkpoint, subset);
        stepper->schedule.delay *= psd_steps_in(stepper, all.count);
    }
    return true;
}

static double probe_cost(online *o) {
    return psd_stepper_cost(
        &o->stepper, (psd_selection){o->probe, psd_min(PROBE_SIZE, o->stepper.set->data.count)});
}

/* Runs an epoch. A run can diverge and stay finite, so the cost of the probe is checked too. */
static bool epoch_is_stable(online *o) {
    return psd_stepper_run(&o->stepper, (psd_selection){o->order, o->stepper.set->data.count}) &&
           (o->first_cost == 0 || probe_cost(o) <= 1e6 * o->first_cost);
}

/* A step size that suits a subset may still diverge on an outlier elsewhere. It is then halved. */
static bool run_epoch(online *o) {
    psd_stepper *stepper = &o->stepper;
    size_t steps_before = stepper->steps_taken, size = stepper->space->point_size;
    for (int halvings = 0; !epoch_is_stable(o); halvings++) {
        if (o->options->step_choice == PSDLAB_STEP_GIVEN || stepper->divides_by_factor ||
            halvings == MOST_HALVINGS || stepper->interrupt.seen)
            return false;
        stepper->schedule.c /= 2;
        psd_stepper_restart(stepper, o->checkpoint, steps_before);
    }
    psd_copy(psd_view(o->checkpoint, size, 1), psd_view(stepper->point, size, 1));
    psd_stepper_result(psd_factor(stepper->space, o->result), stepper);
    return true;
}

static psdlab_ending run_epochs(online *o, size_t *epochs) {
    const psdlab_fit_options *options = o->options;
    psd_stepper *stepper = &o->stepper;
    uint32_t count = (uint32_t)stepper->set->data.count;
    psdlab_ending ending = PSDLAB_EXHAUSTED;
    if (!psd_call_monitor(&options->monitor, 0, o->result))
        return PSDLAB_CANCELLED;
    psdlab_random_order(&o->random, count, o->order);
    if (!choose_schedule(o, &ending))
        return ending;

    size_t total_steps = options->epochs * (size_t)ceil(psd_steps_in(stepper, count));
    psd_stepper_average(stepper, &o->average, options->average, total_steps);
    psd_stepper_restart(stepper, o->checkpoint, 0);
    memcpy(o->probe, o->order, psd_min(PROBE_SIZE, count) * sizeof *o->order);
    o->first_cost = probe_cost(o);
    while (*epochs < options->epochs) {
        if (*epochs > 0)
            psdlab_random_order(&o->random, count, o->order);
        if (!run_epoch(o))
            return PSDLAB_DIVERGED;
        if (!psd_call_monitor(&options->monitor, ++*epochs, o->result))
            return PSDLAB_CANCELLED;
    }
    return ending;
}

psdlab_status psd_solve_online(psd_problem *problem, psdlab_fit_report *report) {
    const psdlab_fit_options *options = problem->options;
    const psd_space *space = &problem->space;
    size_t count = problem->set.data.count;
    if (options->batch_size == 0)
        return psd_invalid("batch_size must be positive");
    online o = {.stepper = psd_take_stepper(problem),
                .options = options,
                .checkpoint = problem->point,
                .result = psd_take_matrix(problem->arena, space->dim, space->rank).at,
                .order = psd_take(problem->arena, uint32_t, count),
                .random = options->random};
    if (options->average != PSDLAB_AVERAGE_NONE)
        o.average = psd_take_average(problem->arena, space);
    if (options->step_choice == PSDLAB_STEP_SEARCH)
        o.search =
            psd_take_step_search(problem->arena, &o.stepper, subset_size(&o.stepper, options));
    psdlab_status status =
        psd_stepper_configure(&o.stepper, options, psd_steps_in(&o.stepper, count));
    if (status || (status = psd_arena_status(problem->arena)))
        return status;
    psd_copy(psd_factor(space, o.result), psd_factor(space, problem->point));
    report->ending = run_epochs(&o, &report->iterations);
    report->schedule = o.stepper.schedule;
    problem->point = o.result;
    return psd_interrupt_status(&o.stepper.interrupt);
}
