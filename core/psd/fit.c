#include "psd/lbfgs.h"
#include "psd/pair_list.h"
#include "psd/solver.h"

#include <math.h>

psdlab_fit_options psdlab_fit_defaults(void) {
    return (psdlab_fit_options){
        .geometry = PSDLAB_FLAT,
        .lambda = 0.5,
        .solver = PSDLAB_LBFGS,
        .tolerance = 1e-5,
        .max_iterations = 10000,
        .batch_size = 32,
        .epochs = 10,
        .step_choice = PSDLAB_STEP_AUTO,
        .schedule = {.c = 1, .alpha = 0.5, .delay = 0},
        .average = PSDLAB_AVERAGE_TAIL,
        .random = psdlab_random_stream(1, "order", 1),
    };
}

const char *psdlab_ending_name(psdlab_ending ending) {
    static const char *const names[] = {
        [PSDLAB_CONVERGED] = "converged", [PSDLAB_EXHAUSTED] = "used all its iterations",
        [PSDLAB_STALLED] = "stalled",     [PSDLAB_DIVERGED] = "diverged",
        [PSDLAB_CANCELLED] = "cancelled",
    };
    return (size_t)ending < sizeof names / sizeof *names ? names[ending] : "unknown";
}

static psdlab_status check_inputs(const psdlab_observations *data, size_t rank,
                                  const double *factor) {
    psdlab_status status = psd_check_observations(data, rank);
    if (status)
        return status;
    if (data->count && !data->targets)
        return psd_invalid("targets is NULL");
    return psd_all_finite(factor, data->dim * rank) ? PSDLAB_OK
                                                    : psd_invalid("factor holds NaN or Inf");
}

typedef struct {
    const psd_set *set;
    psd_pass_memory pass;
} regression;

static double evaluate_regression(void *context, psd_matrix product, psd_matrix g) {
    const regression *cost = context;
    psd_count_gradients(cost->set->data.count);
    return psd_pass(product, &cost->pass, cost->set, g);
}

/* Steps on a curve change W by a bounded factor. From a start that is far too small they would
 * hardly change the cost, which would pass for convergence; so it is scaled to the targets. */
static psdlab_status grow_tiny_start(const psd_problem *problem) {
    PSD_ARENA(arena);
    const psd_set *set = &problem->set;
    psd_matrix g = psd_factor(&problem->space, problem->point);
    psd_matrix grown = psd_take_matrix(&arena, g.rows, g.cols);
    psd_state state = psd_take_state(&arena, set, g.cols);
    if (arena.exhausted)
        return psd_arena_status(&arena);
    double cost = psd_evaluate(&state, set, g, INFINITY), along = 0, squares = 0;
    for (size_t i = 0; i < set->data.count; i++) {
        along -= state.residuals[i] * state.predictions[i];
        squares += state.predictions[i] * state.predictions[i];
    }
    double growth = 1 + along / squares; /* of W: the best, if all are equalities */
    if (!(growth > 100))
        return PSDLAB_OK;
    psd_kernels->scale(grown.at, sqrt(growth), g.at, g.rows * g.cols);
    return psd_evaluate(&state, set, grown, INFINITY) < cost
               ? psd_make_point(problem->point, &problem->space, grown.at)
               : PSDLAB_OK;
}

static psdlab_status solve_by_lbfgs(psd_problem *problem, psdlab_fit_report *report) {
    if (problem->space.geometry->is_mirror)
        return psd_invalid("L-BFGS does not suit the log-Euclidean geometry");
    const psd_space *space = &problem->space;
    psdlab_status status = space->geometry->has_straight_steps || space->has_fixed_scale
                               ? PSDLAB_OK
                               : grow_tiny_start(problem);
    if (status)
        return status;
    regression cost = {&problem->set,
                       psd_take_pass(problem->arena, &problem->set, problem->space.rank)};
    psd_lbfgs *lbfgs = psd_take_lbfgs(problem->arena, &problem->space);
    if (!lbfgs)
        return psd_arena_status(problem->arena);
    return psd_lbfgs_minimise(problem->point, NULL, lbfgs,
                              (psd_objective){evaluate_regression, &cost}, problem->options,
                              report);
}

static psdlab_status solve(psd_problem *problem, psdlab_fit_report *report) {
    if (!(problem->options->tolerance >= 0))
        return psd_invalid("tolerance must not be negative");
    switch (problem->options->solver) {
    case PSDLAB_LBFGS:
        return solve_by_lbfgs(problem, report);
    case PSDLAB_BATCH:
        return psd_solve_batch(problem, report);
    case PSDLAB_ONLINE:
        return psd_solve_online(problem, report);
    }
    return psd_invalid("solver is not a known one");
}

psdlab_status psdlab_fit(const psdlab_observations *observations, const psdlab_fit_options *options,
                         size_t rank, double *factor, psdlab_fit_report *report) {
    PSD_ARENA(arena);
    PSD_KEEP_THREADS;
    psd_problem problem = {.options = options, .arena = &arena};
    psd_space *space = &problem.space;
    psdlab_status status = check_inputs(observations, rank, factor);
    if (status || (status = psd_take_space(space, &arena, options, observations->dim, rank)))
        return status;
    problem.set = psd_take_set(&arena, observations, rank);
    if (options->solver != PSDLAB_ONLINE) {
        psd_subtract_few_pairs(&problem.set, &arena);
        psd_order_pairs(&problem.set, &arena);
    }
    problem.point = psd_take(&arena, double, space->point_size);
    if ((status = psd_arena_status(&arena)))
        return status;

    *report = (psdlab_fit_report){0};
    if ((status = psd_make_point(problem.point, space, factor)) ||
        (status = solve(&problem, report)))
        return status;
    /* Bad data always ends this way, so only then is it worth a pass to look for it. */
    if (report->ending == PSDLAB_DIVERGED && !psd_observations_finite(observations))
        return psd_invalid("inputs or targets hold NaN or Inf");
    psd_copy(psd_factor(space, factor), psd_factor(space, problem.point));
    return PSDLAB_OK;
}
