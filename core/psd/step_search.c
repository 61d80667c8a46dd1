#include "psd/step_search.h"

#include "psd/pair_list.h"

#include <math.h>

enum { CACHED_NUMBERS = 1 << 16, MOST_COPIED_NUMBERS = 1 << 24 };
enum { GRID_SIDE = 7, GRID_SIZE = GRID_SIDE * GRID_SIDE };

struct psd_step_search {
    /* Scattered inputs are slow to fetch, so the subset's are copied once for all the epochs. */
    psd_minibatch copy;
    uint32_t *in_order;
    /* With more pairs than points, it is less work to embed the points for the cost. */
    psd_pair_list listed;
    const psd_set *scored; /* one of those two, or NULL */
    psd_pass_memory pass;
};

static bool is_worth_copying(const psd_set *set, size_t count) {
    const psd_form *form = set->form;
    if (!form->gathered_as->input_size)
        return false;
    size_t size = form->gathered_as->input_size(&set->data);
    size_t inputs = form->input_size ? set->data.count : form->point_count(&set->data);
    return inputs * size > CACHED_NUMBERS && count * size <= MOST_COPIED_NUMBERS;
}

psd_step_search *psd_take_step_search(psd_arena *arena, const psd_stepper *stepper, size_t count) {
    const psd_set *set = stepper->set;
    size_t rank = stepper->space->rank;
    psd_step_search *search = psd_take(arena, psd_step_search, 1);
    if (!search)
        return NULL;
    if (is_worth_copying(set, count)) {
        search->copy = psd_take_minibatch(arena, set, rank, count);
        search->in_order = psd_take(arena, uint32_t, count);
        search->scored = &search->copy.set;
    }
    if (!set->form->input_size && set->form->point_count(&set->data) <= count) {
        search->listed = psd_take_pair_list(arena, set, count);
        search->scored = &search->listed.set;
    }
    if (search->scored)
        search->pass = psd_take_pass(arena, search->scored, rank);
    return search;
}

/* Returns the subset as a selection from the stepper's set, which may now be the copy. */
static psd_selection copy_subset(psd_step_search *search, psd_stepper *stepper,
                                 psd_selection subset) {
    if (search->listed.whole)
        psd_pair_list_fill(&search->listed, 0, subset.indices, subset.count);
    if (!search->in_order)
        return subset;
    psd_minibatch_fill(&search->copy, 0, stepper->set, subset.indices, subset.count);
    for (uint32_t i = 0; i < subset.count; i++)
        search->in_order[i] = i;
    stepper->set = &search->copy.set;
    return (psd_selection){search->in_order, subset.count};
}

static double cost_reached(const psd_step_search *search, psd_stepper *stepper,
                           psd_selection subset) {
    if (!psd_stepper_run(stepper, subset))
        return NAN;
    return search->scored ? psd_pass((psd_matrix){0}, &search->pass, search->scored,
                                     psd_factor(stepper->space, stepper->point))
                          : psd_stepper_cost(stepper, subset);
}

/* c and t₀ each run from 2⁻³ to 2³. */
static psdlab_schedule grid_point(size_t index) {
    return (psdlab_schedule){ldexp(0.125, (int)index / GRID_SIDE), 1,
                             ldexp(0.125, (int)index % GRID_SIDE)};
}

psdlab_schedule psd_search_step(psd_step_search *search, psd_stepper *stepper, const double *start,
                                psd_selection subset) {
    const psd_set *whole = stepper->set;
    subset = copy_subset(search, stepper, subset);
    double costs[GRID_SIZE];
    for (size_t i = 0; i < GRID_SIZE; i++) {
        stepper->schedule = grid_point(i);
        stepper->schedule.delay *= psd_steps_in(stepper, subset.count);
        psd_stepper_restart(stepper, start, 0);
        double cost = cost_reached(search, stepper, subset);
        costs[i] = isfinite(cost) ? cost : NAN; /* if all diverge, the smallest step wins */
    }
    stepper->set = whole;
    return grid_point(psd_argmin(costs, GRID_SIZE));
}
