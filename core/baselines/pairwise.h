/* What ITML, LEGO and POLA share: sweeps over pairs, each of which changes A by a rank-one term.
 *
 *   z  r   the difference of a pair's embedded points          p = zᵀA z   its squared distance */
#pragma once

#include "baselines/fixed_range.h"

#include <math.h>

typedef struct {
    psd_range range;
    /* The pairs that A can move. */
    size_t count;
    psdlab_pair *pairs;
    double *bounds, *start_distances;
    int8_t *relations;

    double *difference; /* z, of the pair last measured */
    /* Writing A is slower than reading it, so its changes are saved up and made together. The
     * first unused term holds A z. */
    psd_terms owed;
    size_t owed_count;
    psd_matrix last_sound; /* A after the last sweep that did not break down */
    uint32_t *order;       /* room for a list of the pairs */
} psd_pairwise;

psdlab_status psd_take_pairwise(psd_pairwise *problem, psd_arena *arena,
                                const psdlab_observations *data, size_t rank, double *factor,
                                psdlab_monitor monitor);

/* Entry i of the `count` in `order`. Pairs are scattered in memory, so it fetches the points of
 * one that comes soon. */
static inline size_t psd_listed_pair(const psd_pairwise *problem, size_t i, size_t count) {
    enum { AHEAD = 2, LINE = 8 };
    psd_matrix z = problem->range.points;
    psdlab_pair soon = problem->pairs[problem->order[psd_min(i + AHEAD, count - 1)]];
    for (size_t k = 0; k < z.stride; k += LINE) {
        __builtin_prefetch(psd_column(z, soon.first) + k);
        __builtin_prefetch(psd_column(z, soon.second) + k);
    }
    return problem->order[i];
}

/* Returns p, and keeps z and A z. */
static inline double psd_measure_pair(psd_pairwise *problem, size_t index) {
    psd_matrix z = problem->range.points;
    psdlab_pair pair = problem->pairs[index];
    double *image = psd_column(problem->owed.u, problem->owed_count);
    const double *x = psd_column(z, pair.first), *y = psd_column(z, pair.second);
    if (problem->owed_count == 0)
        return psd_kernels->quadratic_form(image, problem->difference, &problem->range.metric, x,
                                           y);
    return psd_kernels->form_with_terms(image, problem->difference, &problem->range.metric, x, y,
                                        &problem->owed);
}

static inline void psd_pay_terms(psd_pairwise *problem) {
    psd_kernels->add_terms(&problem->range.metric, &problem->owed);
    for (size_t t = 0; t < PSD_TERMS; t++)
        problem->owed.scales[t] = 0;
    problem->owed_count = 0;
}

/* An update that shrinks p by this factor loses six digits to cancellation. Larger changes are
 * made over several visits. */
#define PSD_LARGEST_STRETCH 1e6

static inline double psd_limit_stretch(double stretch) {
    return stretch > PSD_LARGEST_STRETCH       ? PSD_LARGEST_STRETCH
           : stretch < 1 / PSD_LARGEST_STRETCH ? 1 / PSD_LARGEST_STRETCH
                                               : stretch;
}

/* A += scale · A z zᵀA, for the pair last measured. That multiplies its p by 1 + scale · p, with
 * the least change of A in LogDet divergence. */
static inline void psd_stretch_pair(psd_pairwise *problem, double scale) {
    problem->owed.scales[problem->owed_count++] = scale;
    if (problem->owed_count == PSD_TERMS)
        psd_pay_terms(problem);
}

/* A sweep returns PSDLAB_EXHAUSTED if another is needed, and otherwise how the fit ended. */
typedef psdlab_ending (*psd_sweep)(void *method);

/* Runs the sweeps and overwrites the caller's factor. */
void psd_run_sweeps(psd_pairwise *problem, psd_sweep sweep, void *method, size_t most,
                    psdlab_fit_report *report);

/* ---- Online methods ---- */

typedef enum { PSD_PAIR_HOLDS, PSD_PAIR_MOVED, PSD_PAIR_BROKE_DOWN } psd_visit_result;
typedef psd_visit_result (*psd_visit)(void *method, size_t index);

/* Each sweep visits the pairs in a new order. One in which they all hold is the last. */
void psd_run_epochs(psd_pairwise *problem, psd_visit visit, void *method,
                    const psdlab_epoch_options *options, psdlab_fit_report *report);

/* √(r/T): the step that online gradient methods take to travel √r, the size of I, in T visits. */
static inline double psd_online_step(const psd_pairwise *problem, size_t epochs) {
    return sqrt((double)problem->range.metric.rows /
                fmax(1, (double)problem->count * (double)epochs));
}
