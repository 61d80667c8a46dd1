#include "baselines/pairwise.h"

static psdlab_status check_targets(const psdlab_observations *data) {
    if (data->count && !data->targets)
        return psd_invalid("targets is NULL");
    for (size_t p = 0; p < data->count; p++)
        if (!(data->targets[p] >= 0 && data->targets[p] < 1e140))
            return psd_invalid("targets holds a negative number, NaN, or one that is too large");
    return PSDLAB_OK;
}

/* Identical points may be embedded with different rounding, so a distance is compared with the
 * points' own size. */
static void keep_movable_pairs(psd_pairwise *problem, const psdlab_observations *data,
                               double *norms) {
    psd_matrix z = problem->range.points;
    psd_kernels->column_dots(norms, &z, &z);
    psd_kernels->pair_distances(problem->start_distances, &z, data->pairs, data->count);
    for (size_t p = 0; p < data->count; p++) {
        psdlab_pair pair = data->pairs[p];
        if (problem->start_distances[p] <= 1e-26 * (norms[pair.first] + norms[pair.second]))
            continue;
        size_t kept = problem->count++;
        problem->pairs[kept] = pair;
        problem->start_distances[kept] = problem->start_distances[p];
        problem->bounds[kept] = data->targets[p];
        if (data->relations)
            problem->relations[kept] = data->relations[p];
    }
}

psdlab_status psd_take_pairwise(psd_pairwise *problem, psd_arena *arena,
                                const psdlab_observations *data, size_t rank, double *factor,
                                psdlab_monitor monitor) {
    psd_range range;
    psdlab_status status = psd_take_range(&range, arena, data, rank, factor, monitor);
    if (status || (status = check_targets(data)))
        return status;
    *problem = (psd_pairwise){
        .range = range,
        .pairs = psd_take(arena, psdlab_pair, data->count),
        .bounds = psd_take(arena, double, data->count),
        .start_distances = psd_take(arena, double, data->count),
        .relations = psd_take(arena, int8_t, data->count),
        .terms = {.z = psd_take_padded(arena, rank, PSD_TERMS),
                  .u = psd_take_padded(arena, rank, PSD_TERMS)},
        .checkpoint = psd_take_matrix(arena, rank, rank),
        .order = psd_take(arena, uint32_t, data->count),
    };
    double *norms = psd_take(arena, double, range.points.cols);
    if ((status = psd_arena_status(arena)))
        return status;
    keep_movable_pairs(problem, data, norms);
    return PSDLAB_OK;
}

static psdlab_ending sweep_until_done(psd_pairwise *problem, psd_sweep sweep, void *method,
                                      size_t most, size_t *sweeps) {
    psd_matrix a = problem->range.metric;
    psdlab_ending ending = problem->count ? PSDLAB_EXHAUSTED : PSDLAB_CONVERGED;
    while (psd_range_call_monitor(&problem->range, *sweeps)) {
        if (ending != PSDLAB_EXHAUSTED || *sweeps == most)
            return ending;
        psd_copy(problem->checkpoint, a);
        ending = sweep(method);
        if (problem->interrupt.seen)
            return PSDLAB_CANCELLED;
        if (ending == PSDLAB_DIVERGED || !psd_all_finite(a.at, a.stride * a.cols)) {
            psd_copy(a, problem->checkpoint);
            return PSDLAB_DIVERGED;
        }
        psd_symmetrise(a); /* the two triangles round differently */
        ++*sweeps;
    }
    return PSDLAB_CANCELLED;
}

psdlab_status psd_run_sweeps(psd_pairwise *problem, psd_sweep sweep, void *method, size_t most,
                             psdlab_fit_report *report) {
    *report = (psdlab_fit_report){0};
    report->ending = sweep_until_done(problem, sweep, method, most, &report->iterations);
    if (!problem->interrupt.seen)
        psd_range_finish(&problem->range, report);
    return psd_interrupt_status(&problem->interrupt);
}

psdlab_epoch_options psdlab_epoch_defaults(void) {
    return (psdlab_epoch_options){.epochs = 10, .random = psdlab_random_stream(1, "order", 1)};
}

typedef struct {
    const psd_pairwise *problem;
    psd_sweep sweep;
    void *method;
    psdlab_random random;
} online_run;

static psdlab_ending run_epoch(void *context) {
    online_run *run = context;
    psdlab_random_order(&run->random, (uint32_t)run->problem->count, run->problem->order);
    return run->sweep(run->method);
}

psdlab_status psd_run_epochs(psd_pairwise *problem, psd_sweep sweep, void *method,
                             const psdlab_epoch_options *options, psdlab_fit_report *report) {
    online_run run = {problem, sweep, method, options->random};
    return psd_run_sweeps(problem, run_epoch, &run, options->epochs, report);
}
