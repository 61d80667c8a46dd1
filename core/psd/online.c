/* Online descent over shuffled epochs. Meyer et al., (23): after t observations the step is
 * (c/μ) · n t₀/(n t₀ + t), which is the schedule with alpha = 1 and a delay of t₀ epochs. */
#include "psd/pair_list.h"
#include "psd/stepper.h"

#include <math.h>
#include <string.h>

enum { MOST_HALVINGS = 30, WITNESSES = 128 };

typedef struct {
    psd_stepper stepper;
    psd_average average;
    const psdlab_fit_options *options;
    double *checkpoint, *result; /* the point after the last whole epoch, and its G or mean */
    uint32_t *order;
    uint32_t witnesses[WITNESSES]; /* a few observations, and their cost at the start */
    double first_cost;
    psdlab_random random;
    psd_pair_list listed; /* the search's subset, if it has more pairs than there are points */
    psd_state listed_state;
} online;

static double steps_in(const psd_stepper *stepper, size_t observations) {
    return (double)observations / (double)stepper->batch_size;
}

/* A subset of few steps ends before the noise of a large step shows, and so picks too large a one.
 */
static size_t subset_size(const psd_stepper *stepper, const psdlab_fit_options *options) {
    return options->search_size ? options->search_size : psd_max(4096, 512 * stepper->batch_size);
}

/* Embedding each point once is then less work than embedding each pair. */
static void take_listed_subset(online *o, psd_arena *arena) {
    const psd_set *set = o->stepper.set;
    size_t count = psd_min(subset_size(&o->stepper, o->options), set->data.count);
    if (set->form->input_size || set->form->point_count(&set->data) > count)
        return;
    o->listed = psd_take_pair_list(arena, set, count);
    o->listed_state = psd_take_state(arena, &o->listed.set, o->stepper.space->rank);
}

static double subset_cost(online *o, psd_selection subset) {
    psd_stepper *stepper = &o->stepper;
    if (!o->listed.whole)
        return psd_stepper_cost(stepper, subset);
    psd_pair_list_fill(&o->listed, 0, subset.indices, subset.count);
    return psd_evaluate(&o->listed_state, &o->listed.set,
                        psd_factor(stepper->space, stepper->point), INFINITY);
}

/* c and t₀ from 2⁻³ … 2³, by the cost that one epoch on the subset reaches. */
static psdlab_schedule search_schedule(online *o, psd_selection subset) {
    psd_stepper *stepper = &o->stepper;
    double best_cost = INFINITY, best_c = 0.125, best_t0 = 0.125;
    for (int c_power = -3; c_power <= 3; c_power++)
        for (int t0_power = -3; t0_power <= 3; t0_power++) {
            double c = ldexp(1, c_power), t0 = ldexp(1, t0_power);
            stepper->schedule = (psdlab_schedule){c, 1, t0 * steps_in(stepper, subset.count)};
            psd_stepper_restart(stepper, o->checkpoint, 0);
            double cost = psd_stepper_run(stepper, subset) ? subset_cost(o, subset) : NAN;
            if (cost < best_cost) {
                best_cost = cost;
                best_c = c;
                best_t0 = t0;
            }
        }
    return (psdlab_schedule){best_c, 1, best_t0 * steps_in(stepper, stepper->set->data.count)};
}

/* False, with an ending, if the gradients at the start leave nothing to do. */
static bool choose_schedule(online *o, psdlab_ending *ending) {
    psd_stepper *stepper = &o->stepper;
    psd_selection all = {o->order, stepper->set->data.count};
    psd_selection subset = {o->order, psd_min(subset_size(stepper, o->options), all.count)};
    if (stepper->follows_curvature) /* it needs only to know that there is a gradient */
        subset.count = psd_min(stepper->batch_size, all.count);
    psd_stepper_restart(stepper, o->checkpoint, 0);
    stepper->gradient_norm = psd_stepper_gradient_norm(stepper, subset);
    if (stepper->gradient_norm == 0) /* the few violated constraints may all lie elsewhere */
        stepper->gradient_norm = psd_stepper_gradient_norm(stepper, all);
    if (!isfinite(stepper->gradient_norm) || stepper->gradient_norm == 0) {
        *ending = stepper->gradient_norm == 0 ? PSDLAB_CONVERGED : PSDLAB_DIVERGED;
        return false;
    }
    if (o->options->step_choice == PSDLAB_STEP_SEARCH)
        stepper->schedule = search_schedule(o, subset);
    return true;
}

static double witnessed_cost(online *o) {
    return psd_stepper_cost(
        &o->stepper, (psd_selection){o->witnesses, psd_min(WITNESSES, o->stepper.set->data.count)});
}

/* A run can blow up and stay finite. */
static bool survives_epoch(online *o) {
    return psd_stepper_run(&o->stepper, (psd_selection){o->order, o->stepper.set->data.count}) &&
           (o->first_cost == 0 || witnessed_cost(o) <= 1e6 * o->first_cost);
}

/* A step that suits a subset may still be thrown by an outlier elsewhere. */
static bool run_epoch(online *o) {
    psd_stepper *stepper = &o->stepper;
    size_t steps_before = stepper->steps_taken, size = stepper->space->point_size;
    for (int halvings = 0; !survives_epoch(o); halvings++) {
        if (o->options->step_choice == PSDLAB_STEP_GIVEN || halvings == MOST_HALVINGS)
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
    if (!psd_show(&options->monitor, 0, o->result))
        return PSDLAB_CANCELLED;
    psdlab_random_order(&o->random, count, o->order);
    if (!choose_schedule(o, &ending))
        return ending;

    size_t total_steps = options->epochs * (size_t)ceil(steps_in(stepper, count));
    psd_stepper_average(stepper, &o->average, options->average, total_steps);
    psd_stepper_restart(stepper, o->checkpoint, 0);
    memcpy(o->witnesses, o->order, psd_min(WITNESSES, count) * sizeof *o->order);
    o->first_cost = witnessed_cost(o);
    while (*epochs < options->epochs) {
        if (*epochs > 0)
            psdlab_random_order(&o->random, count, o->order);
        if (!run_epoch(o))
            return PSDLAB_DIVERGED;
        if (!psd_show(&options->monitor, ++*epochs, o->result))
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
        take_listed_subset(&o, problem->arena);
    psdlab_status status = psd_stepper_configure(&o.stepper, options, steps_in(&o.stepper, count));
    if (status || (status = psd_arena_status(problem->arena)))
        return status;
    psd_copy(psd_factor(space, o.result), psd_factor(space, problem->point));
    report->ending = run_epochs(&o, &report->iterations);
    report->schedule = o.stepper.schedule;
    problem->point = o.result;
    return PSDLAB_OK;
}
