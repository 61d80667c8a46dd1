/* The online solver for observations that arrive in chunks. A mini-batch that a chunk leaves
 * unfinished waits for the next, so the cuts change nothing. */
#include "base/schedule.h"
#include "psd/stepper.h"

#include <math.h>

struct psdlab_online {
    psd_arena arena;
    psd_problem problem;
    psdlab_fit_options options;
    psd_stepper stepper;
    psd_average average;
    uint32_t *chosen;
    size_t waiting; /* observations in the unfinished mini-batch */
    bool diverged;
};

static psdlab_status set_up(psdlab_online *online, psdlab_observations shape, size_t rank,
                            const double *start) {
    psd_problem *problem = &online->problem;
    const psdlab_fit_options *options = &online->options;
    psdlab_status status =
        psd_take_space(&problem->space, &online->arena, options, shape.dim, rank);
    if (status)
        return status;
    size_t steps = (shape.count + options->batch_size - 1) / options->batch_size;
    shape.count = options->batch_size;
    shape.relations = &(int8_t){0}; /* any chunk may bring inequalities */
    problem->set = psd_view_set(&shape);
    problem->point = psd_take(&online->arena, double, problem->space.point_size);
    psd_stepper *stepper = &online->stepper;
    *stepper = psd_take_stepper(problem);
    online->chosen = psd_take(&online->arena, uint32_t, options->batch_size);
    online->average = psd_take_average(&online->arena, &problem->space);
    if ((status = psd_arena_status(&online->arena)) ||
        (status = psd_stepper_configure(stepper, options, (double)steps)) ||
        (status = psd_make_point(problem->point, &problem->space, start)))
        return status;
    psd_stepper_average(stepper, &online->average, options->average, steps);
    psd_stepper_restart(stepper, problem->point, 0);
    return PSDLAB_OK;
}

psdlab_status psdlab_online_new(psdlab_form form, size_t dim, size_t expected,
                                const psdlab_fit_options *options, size_t rank, const double *start,
                                psdlab_online **created) {
    *created = NULL;
    psdlab_observations shape = {.form = form, .dim = dim, .inputs = start};
    psdlab_status status = psd_check_observations(&shape, rank);
    if (status)
        return status;
    if (options->step_choice == PSDLAB_STEP_SEARCH || options->batch_size == 0 || expected == 0)
        return psd_invalid("a stream needs a positive batch_size and expected count, and cannot "
                           "search for its step");
    if (!psd_all_finite(start, dim * rank))
        return psd_invalid("start holds NaN or Inf");
    psd_arena arena = {0};
    psdlab_online *online = psd_take(&arena, psdlab_online, 1);
    if (!online)
        return psd_arena_status(&arena);
    *online = (psdlab_online){.arena = arena, .options = *options};
    online->problem = (psd_problem){.options = &online->options, .arena = &online->arena};
    shape.count = expected;
    if ((status = set_up(online, shape, rank, start)))
        psdlab_online_free(online);
    else
        *created = online;
    return status;
}

void psdlab_online_free(psdlab_online *online) {
    if (online) {
        psd_arena arena = online->arena;
        psd_arena_free(&arena);
    }
}

psdlab_status psdlab_online_flush(psdlab_online *online) {
    if (online->waiting && !online->diverged)
        online->diverged = !psd_stepper_step(&online->stepper);
    online->waiting = 0;
    return online->diverged ? psd_fail(PSDLAB_NUMERICAL, "the steps have diverged") : PSDLAB_OK;
}

psdlab_status psdlab_online_feed(psdlab_online *online, const psdlab_observations *chunk) {
    const psdlab_observations *shape = &online->problem.set.data;
    psdlab_status status = psd_check_observations(chunk, online->problem.space.rank);
    if (status)
        return status;
    if (chunk->form != shape->form || chunk->dim != shape->dim)
        return psd_invalid("the chunk's form or dim is not the stream's");
    if (chunk->count && (!chunk->targets || !psd_observations_finite(chunk)))
        return psd_invalid("inputs or targets are missing, or hold NaN or Inf");
    psd_set set = psd_view_set(chunk);
    size_t batch_size = online->options.batch_size;
    for (size_t first = 0; first < chunk->count && !status && !(status = psd_check_interrupt());) {
        size_t count = psd_min(batch_size - online->waiting, chunk->count - first);
        for (size_t i = 0; i < count; i++)
            online->chosen[i] = (uint32_t)first++;
        psd_minibatch_fill(&online->stepper.batch, online->waiting, &set, online->chosen, count);
        if ((online->waiting += count) == batch_size)
            status = psdlab_online_flush(online);
    }
    return status;
}

bool psdlab_online_result(psdlab_online *online, double *factor) {
    const psd_space *space = &online->problem.space;
    psd_stepper_result(psd_factor(space, factor), &online->stepper);
    return !online->diverged && psd_all_finite(factor, space->dim * space->rank);
}
