/* θₙ = θₙ₋₁ − γₙ f′ₙ(θₙ₋₁), and its average θ̄ₙ = (1/n) Σ_{k<n} θₖ. Bach and Moulines (2011).
 * This file keeps the runs and cuts their steps into blocks; base/vector/sgd.c takes the steps. */
#include "base/samples.h"
#include "base/schedule.h"

#include <math.h>

/* A block's rows stay in cache while each group of runs goes over them. */
enum { BLOCK = 64 };

typedef struct {
    psdlab_schedule schedule;
    size_t skipped; /* iterates left out of its average, from the first */
    double decays[BLOCK];
} run_plan;

struct psdlab_sgd {
    psd_arena arena;
    psdlab_loss loss;
    size_t dim, run_count, steps_taken;
    bool sparse;
    psd_sgd_run *runs;
    run_plan *plans;
    uint32_t in_order[BLOCK];
};

static size_t feature_step(const psdlab_sgd *sgd) {
    return sgd->sparse ? 2 : 1;
}

static psdlab_status start_run(psdlab_sgd *sgd, size_t index, const psdlab_sgd_setting *setting,
                               const psdlab_sgd_problem *problem) {
    psdlab_status status = psd_check_schedule(setting->schedule);
    if (status)
        return status;
    if (!(setting->radius >= 0))
        return psd_invalid("a setting's radius must not be negative");
    psd_matrix vectors = psd_take_padded(&sgd->arena, sgd->dim, 2);
    if ((status = psd_arena_status(&sgd->arena)))
        return status;
    psd_sgd_run *run = &sgd->runs[index];
    *run = (psd_sgd_run){.v = vectors.at,
                         .u = sgd->sparse ? vectors.at + 1 : psd_column(vectors, 1),
                         .scale = 1,
                         .radius = setting->radius > 0 ? setting->radius : INFINITY,
                         .c = setting->schedule.c};
    if (problem->start) {
        for (size_t j = 0; j < sgd->dim; j++)
            run->v[j * feature_step(sgd)] = problem->start[j];
        run->norm = psd_dot(problem->start, problem->start, sgd->dim);
    }
    sgd->plans[index].schedule = setting->schedule;
    sgd->plans[index].skipped = setting->average == PSDLAB_AVERAGE_NONE
                                    ? SIZE_MAX
                                    : psd_iterates_skipped(setting->average, problem->horizon);
    return PSDLAB_OK;
}

psdlab_status psdlab_sgd_new(const psdlab_sgd_problem *problem, const psdlab_sgd_setting *settings,
                             size_t run_count, psdlab_sgd **created) {
    *created = NULL;
    psdlab_status status = psd_check_loss(&problem->loss);
    if (status || (status = psd_check_shape(problem->dim, 1)))
        return status;
    if (problem->loss.type == PSDLAB_POWER && (problem->dim != 1 || problem->sparse))
        return psd_invalid("a power function has dim 1, and is not sparse");
    psd_arena arena = {0};
    psdlab_sgd *sgd = psd_take(&arena, psdlab_sgd, 1);
    if (!sgd)
        return psd_arena_status(&arena);
    *sgd = (psdlab_sgd){.arena = arena,
                        .loss = problem->loss,
                        .dim = problem->dim,
                        .run_count = run_count,
                        .sparse = problem->sparse};
    sgd->runs = psd_take(&sgd->arena, psd_sgd_run, run_count);
    sgd->plans = psd_take(&sgd->arena, run_plan, run_count);
    status = psd_arena_status(&sgd->arena);
    for (size_t i = 0; i < run_count && !status; i++)
        status = start_run(sgd, i, &settings[i], problem);
    if (status)
        psdlab_sgd_free(sgd);
    else
        *created = sgd;
    return status;
}

void psdlab_sgd_free(psdlab_sgd *sgd) {
    if (sgd) {
        psd_arena arena = sgd->arena;
        psd_arena_free(&arena);
    }
}

/* Runs that differ only in c share one table of decays. */
static void take_block(psdlab_sgd *sgd, const psdlab_samples *samples, size_t steps) {
    for (size_t i = 0; i < sgd->run_count; i++) {
        run_plan *plan = &sgd->plans[i], *alike = sgd->plans;
        while (alike->schedule.alpha != plan->schedule.alpha ||
               alike->schedule.delay != plan->schedule.delay)
            alike++;
        if (alike == plan)
            psd_decays(plan->decays, plan->schedule, sgd->steps_taken, steps);
        sgd->runs[i].decays = alike->decays;
        sgd->runs[i].skipped = plan->skipped - psd_min(plan->skipped, sgd->steps_taken);
    }
    psd_kernels->sgd_steps(sgd->runs, sgd->run_count, &sgd->loss, samples, steps);
    sgd->steps_taken += steps;
}

static psdlab_status check_feed(const psdlab_sgd *sgd, const psdlab_samples *samples,
                                const uint32_t *const *picks, size_t steps) {
    if (samples->dim != sgd->dim || (samples->row_starts != NULL) != sgd->sparse)
        return psd_invalid("the samples' dim or storage is not the problem's");
    if (!picks && steps > samples->count)
        return psd_invalid("steps is past the last sample");
    for (size_t i = 0; picks && steps && i < sgd->run_count; i++)
        if ((i == 0 || picks[i] != picks[i - 1]) &&
            psd_kernels->largest_index(picks[i], steps) >= samples->count)
            return psd_invalid("picks holds an index past the last sample");
    return psd_check_samples(samples, &sgd->loss);
}

psdlab_status psdlab_sgd_feed(psdlab_sgd *sgd, const psdlab_samples *samples,
                              const uint32_t *const *picks, size_t steps) {
    psdlab_status status = check_feed(sgd, samples, picks, steps);
    for (size_t first = 0; first < steps && !status && !(status = psd_check_interrupt());
         first += BLOCK) {
        for (size_t i = 0; !picks && i < BLOCK; i++)
            sgd->in_order[i] = (uint32_t)(first + i);
        for (size_t i = 0; i < sgd->run_count; i++) {
            sgd->runs[i].picks = picks ? picks[i] + first : sgd->in_order;
            sgd->runs[i].picks_known = picks ? steps - first : 0;
        }
        take_block(sgd, samples, psd_min(BLOCK, steps - first));
    }
    return status;
}

psdlab_status psdlab_sgd_feed_noise(psdlab_sgd *sgd, const double *const *noise, size_t steps) {
    if (sgd->loss.type != PSDLAB_POWER)
        return psd_invalid("only a power function takes noise");
    psdlab_status status = PSDLAB_OK;
    for (size_t first = 0; first < steps && !(status = psd_check_interrupt()); first += BLOCK) {
        for (size_t i = 0; i < sgd->run_count; i++)
            sgd->runs[i].noise = noise[i] + first;
        take_block(sgd, NULL, psd_min(BLOCK, steps - first));
    }
    return status;
}

bool psdlab_sgd_iterate(const psdlab_sgd *sgd, size_t index, double *theta) {
    const psd_sgd_run *run = &sgd->runs[index];
    for (size_t j = 0; j < sgd->dim; j++)
        theta[j] = run->scale * run->v[j * feature_step(sgd)];
    return psd_all_finite(theta, sgd->dim);
}

bool psdlab_sgd_result(const psdlab_sgd *sgd, size_t index, double *theta) {
    const psd_sgd_run *run = &sgd->runs[index];
    size_t skipped = sgd->plans[index].skipped, step = feature_step(sgd);
    if (sgd->steps_taken <= skipped)
        return psdlab_sgd_iterate(sgd, index, theta);
    double averaged = (double)(sgd->steps_taken - skipped);
    for (size_t j = 0; j < sgd->dim; j++)
        theta[j] = (run->weight * run->v[j * step] - run->u[j * step]) / averaged;
    return psd_all_finite(theta, sgd->dim);
}
