#include "psd/stepper.h"

#include "base/schedule.h"

#include <math.h>

/* The automatic step is this share of the one that would fit each mini-batch exactly. The iterates'
 * noise is then about a quarter of the data's, and the step is a fifth of the largest stable one.
 */
static const double automatic_share = 0.4;

psd_stepper psd_take_stepper(const psd_problem *problem) {
    psd_arena *arena = problem->arena;
    const psd_space *space = &problem->space;
    size_t batch_size = psd_min(problem->options->batch_size, psd_max(problem->set.data.count, 1));
    psd_stepper stepper = {
        .set = &problem->set,
        .space = space,
        .batch_size = batch_size,
        .batch = psd_take_minibatch(arena, &problem->set, space->rank, batch_size),
        .point = psd_take(arena, double, space->point_size),
        .next = psd_take(arena, double, space->point_size),
        .tangent = psd_take(arena, double, space->tangent_size),
        .product = psd_take_matrix(arena, space->dim, space->rank),
    };
    if (space->geometry->take_fused_step)
        stepper.fused =
            space->geometry->take_fused_step(arena, space, &stepper.batch, stepper.tangent);
    return stepper;
}

psdlab_status psd_stepper_configure(psd_stepper *stepper, const psdlab_fit_options *options,
                                    double steps_per_epoch) {
    stepper->schedule = options->schedule;
    stepper->follows_curvature = options->step_choice == PSDLAB_STEP_AUTO;
    stepper->divides_by_factor = options->step_choice == PSDLAB_STEP_BY_FACTOR;
    if (stepper->divides_by_factor && !stepper->space->geometry->has_straight_steps)
        return psd_invalid("a step by the factor's norm needs the flat geometry");
    if (stepper->follows_curvature)
        stepper->schedule.c = automatic_share;
    if (options->schedule.delay == 0)
        stepper->schedule.delay = fmax(1, steps_per_epoch);
    return psd_check_schedule(stepper->schedule);
}

void psd_stepper_average(psd_stepper *stepper, psd_average *room, psdlab_average average,
                         size_t total_steps) {
    stepper->average = average == PSDLAB_AVERAGE_NONE ? NULL : room;
    stepper->first_averaged = psd_iterates_skipped(average, total_steps) + 1;
}

void psd_stepper_result(psd_matrix factor, const psd_stepper *stepper) {
    if (!stepper->average || !psd_average_read(factor, stepper->average))
        psd_copy(factor, psd_factor(stepper->space, stepper->point));
}

void psd_stepper_restart(psd_stepper *stepper, const double *point, size_t steps_taken) {
    size_t size = stepper->space->point_size;
    psd_copy(psd_view(stepper->point, size, 1), psd_view(point, size, 1));
    stepper->steps_taken = steps_taken;
    stepper->curvature = 0;
    if (stepper->average)
        psd_average_clear(stepper->average);
}

static size_t batch_length(const psd_stepper *stepper, psd_selection selection, size_t first) {
    return psd_min(stepper->batch_size, selection.count - first);
}

/* False at the end of the selection, or after an interrupt. */
static bool load_batch(psd_stepper *stepper, psd_selection selection, size_t first) {
    if (first >= selection.count || psd_should_stop(&stepper->interrupt))
        return false;
    size_t length = batch_length(stepper, selection, first), next = first + length;
    psd_minibatch_fill(&stepper->batch, 0, stepper->set, selection.indices + first, length);
    psd_minibatch_expect(stepper->set, selection.indices + next,
                         batch_length(stepper, selection, next));
    return true;
}

static double evaluate_batch(psd_stepper *stepper) {
    psd_minibatch *batch = &stepper->batch;
    return psd_evaluate(&batch->state, &batch->set, psd_factor(stepper->space, stepper->point),
                        INFINITY);
}

/* out += scale · S̄G of the mini-batch */
static void add_product(psd_matrix out, double scale, psd_stepper *stepper) {
    psd_minibatch *batch = &stepper->batch;
    psd_add_product(out, scale * psd_minibatch_prune(batch, NULL), &batch->set, &batch->state);
}

static double find_gradient(psd_stepper *stepper) {
    psd_matrix product = stepper->product;
    psd_zero(product.at, product.rows * product.cols);
    add_product(product, 1, stepper);
    return stepper->space->geometry->gradient(stepper->tangent, stepper->space, stepper->point,
                                              product);
}

/* Steps in which a mini-batch touches about every row of G once: 1, except for a large kernel. */
static size_t steps_to_touch_all(const psd_stepper *stepper) {
    bool is_sparse =
        stepper->space->geometry->has_straight_steps && stepper->batch.set.form->sparse_norm;
    return is_sparse ? 1 + stepper->space->dim / (16 * stepper->batch_size) : 1;
}

/* With h = ‖grad‖²/2f, the step 1/h would bring the mini-batch's linearised cost to its least.
 * The step is a share of that for the running mean of h, which keeps it independent of this
 * mini-batch; an outlier, for which it would overshoot, gets its own 1/h instead. */
static double step_by_curvature(psd_stepper *stepper, double share, double cost, double slope) {
    double curvature = slope / (2 * cost), usual = stepper->curvature;
    if (!(curvature > 0))
        return 0;
    if (usual == 0)
        usual = curvature;
    stepper->curvature = usual + (fmin(curvature, 4 * usual) - usual) / 16;
    return fmin(share / usual, 1 / curvature);
}

static double sparse_slope(const psd_minibatch *batch) {
    size_t count = batch->set.data.count;
    psd_matrix z = psd_columns(batch->state.embedding, 0, count);
    return 4 * batch->set.form->sparse_norm(&batch->set, z, batch->state.residuals) /
           (double)(count * count);
}

static double tangent_norm(const psd_stepper *stepper) {
    return sqrt(psd_dot(stepper->tangent, stepper->tangent, stepper->space->tangent_size));
}

static bool take_step(psd_stepper *stepper, double size, double cost) {
    const psd_space *space = stepper->space;
    bool follows = stepper->follows_curvature;
    if (stepper->divides_by_factor) {
        /* Meyer et al., Appendix A: s = η / max(‖G‖², 1). */
        double squared_norm = psd_dot(stepper->point, stepper->point, space->dim * space->rank);
        add_product(psd_factor(space, stepper->point), -2 * size / fmax(squared_norm, 1), stepper);
        return true;
    }
    if (space->geometry->has_straight_steps &&
        (follows ? steps_to_touch_all(stepper) > 1 : stepper->gradient_norm > 0)) {
        /* G ← G − 2 s S̄G in place, which touches only the rows that the mini-batch does. */
        double step = follows
                          ? step_by_curvature(stepper, size, cost, sparse_slope(&stepper->batch))
                          : size / stepper->gradient_norm;
        add_product(psd_factor(space, stepper->point), -2 * step, stepper);
        return true;
    }
    psd_fused_step *fused = stepper->fused;
    double slope =
        fused ? fused->gradient(fused, &stepper->batch, stepper->point) : find_gradient(stepper);
    if (slope == 0)
        return true;
    if (stepper->gradient_norm == 0)
        stepper->gradient_norm = fused ? sqrt(slope) : tangent_norm(stepper);
    double step =
        follows ? step_by_curvature(stepper, size, cost, slope) : size / stepper->gradient_norm;
    if (fused)
        return fused->retract(fused, &stepper->point, &stepper->next, step);
    if (!space->geometry->retract(stepper->next, space, stepper->point, step, stepper->tangent))
        return false;
    psd_swap_points(&stepper->point, &stepper->next);
    return true;
}

/* Fused steps do not update G, so this does. */
static psd_matrix updated_factor(const psd_stepper *stepper) {
    if (stepper->fused)
        stepper->fused->update_factor(stepper->point, stepper->space);
    return psd_factor(stepper->space, stepper->point);
}

static bool advance(psd_stepper *stepper) {
    size_t n = ++stepper->steps_taken;
    psd_count_gradients(stepper->batch.set.data.count);
    /* A short last mini-batch gives each observation the same weight as the others do. */
    double fill = (double)stepper->batch.set.data.count / (double)stepper->batch_size;
    double size = fill * psd_step_size(stepper->schedule, n);
    double cost = stepper->fused
                      ? stepper->fused->cost(stepper->fused, &stepper->batch, stepper->point)
                      : evaluate_batch(stepper);
    if (!isfinite(cost) || (cost > 0 && !take_step(stepper, size, cost)))
        return false;
    if (stepper->average && n >= stepper->first_averaged && n % steps_to_touch_all(stepper) == 0)
        psd_average_add(stepper->average, updated_factor(stepper));
    return true;
}

bool psd_stepper_step(psd_stepper *stepper) {
    if (!advance(stepper))
        return false;
    updated_factor(stepper);
    return true;
}

bool psd_stepper_run(psd_stepper *stepper, psd_selection selection) {
    for (size_t first = 0; load_batch(stepper, selection, first); first += stepper->batch_size) {
        if (!advance(stepper))
            return false;
    }
    return !stepper->interrupt.seen &&
           psd_all_finite(updated_factor(stepper).at, stepper->space->dim * stepper->space->rank);
}

double psd_stepper_cost(psd_stepper *stepper, psd_selection selection) {
    double sum = 0;
    for (size_t first = 0; load_batch(stepper, selection, first); first += stepper->batch_size) {
        sum += evaluate_batch(stepper) * (double)stepper->batch.set.data.count;
    }
    return sum / (double)selection.count;
}

double psd_stepper_gradient_norm(psd_stepper *stepper, psd_selection selection) {
    double sum = 0, batches = 0;
    psd_count_gradients(selection.count);
    for (size_t first = 0; load_batch(stepper, selection, first); first += stepper->batch_size) {
        if (evaluate_batch(stepper) != 0) {
            find_gradient(stepper);
            sum += tangent_norm(stepper);
        }
        batches++;
    }
    return sum > 0 || isnan(sum) ? sum / batches : 0;
}
