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

    psd_terms terms;       /* of the pairs at hand */
    psd_matrix checkpoint; /* A after the last sweep that did not break down */
    uint32_t *order;       /* room for a list of the pairs */
    psd_interrupt interrupt;
} psd_pairwise;

psdlab_status psd_take_pairwise(psd_pairwise *problem, psd_arena *arena,
                                const psdlab_observations *data, size_t rank, double *factor,
                                psdlab_monitor monitor);

/* Entry i of the `count` in `order`. Pairs are scattered in memory, so it fetches the points of
 * one that comes soon, and the entries of one that comes later. */
static inline size_t psd_listed_pair(const psd_pairwise *problem, size_t i, size_t count) {
    enum { LINE = 8 };
    psd_matrix z = problem->range.points;
    psdlab_pair soon = problem->pairs[problem->order[psd_min(i + PSD_TERMS, count - 1)]];
    for (size_t k = 0; k < z.stride; k += LINE) {
        __builtin_prefetch(psd_column(z, soon.first) + k);
        __builtin_prefetch(psd_column(z, soon.second) + k);
    }
    size_t later = problem->order[psd_min(i + 4 * PSD_TERMS, count - 1)];
    __builtin_prefetch(problem->pairs + later);
    __builtin_prefetch(problem->bounds + later);
    return problem->order[i];
}

/* How many pairs to visit between checks for an interrupt, if each takes this many operations. */
static inline size_t psd_pairs_per_check(size_t work) {
    return 1 + ((size_t)1 << 24) / work;
}

/* An update that shrinks p by this factor loses six digits to cancellation. Larger changes are
 * made over several visits. */
#define PSD_LARGEST_STRETCH 1e6

static inline double psd_limit_stretch(double stretch) {
    return stretch > PSD_LARGEST_STRETCH       ? PSD_LARGEST_STRETCH
           : stretch < 1 / PSD_LARGEST_STRETCH ? 1 / PSD_LARGEST_STRETCH
                                               : stretch;
}

/* Given a pair's p, the scale of its step A += scale · A z zᵀA. That multiplies p by 1 + scale · p,
 * with the least change of A in LogDet divergence. */
typedef double psd_stretcher(void *method, size_t index, double distance);

/* Steps on the first `count` pairs in `order`, one after the other. Several share each pass over A,
 * and a step radii the later ones through their products zᵀA z′. False if a p is not positive,
 * or after an interrupt. */
static inline __attribute__((always_inline)) bool
psd_stretch_listed(psd_pairwise *problem, size_t count, psd_stretcher *stretcher, void *method) {
    psd_terms *terms = &problem->terms;
    size_t rank = problem->range.metric.rows, next_check = 0;
    for (size_t first = 0; first < count; first += PSD_TERMS) {
        if (first >= next_check) {
            if (psd_should_stop(&problem->interrupt))
                return false;
            next_check = first + psd_pairs_per_check(rank * rank + 100);
        }
        size_t indices[PSD_TERMS];
        psdlab_pair pairs[PSD_TERMS];
        for (size_t t = 0; t < PSD_TERMS; t++) {
            indices[t] = psd_listed_pair(problem, psd_min(first + t, count - 1), count);
            pairs[t] = problem->pairs[indices[t]];
        }
        psd_kernels->measure_terms(terms, &problem->range.metric, &problem->range.points, pairs);
#pragma GCC unroll 4
        for (size_t t = 0; t < PSD_TERMS; t++) {
            double distance = terms->forms[t][t];
            if (!(distance > 0))
                return false;
            double scale = first + t < count ? stretcher(method, indices[t], distance) : 0;
            terms->scales[t] = scale;
#pragma GCC unroll 4
            for (size_t s = t + 1; s < PSD_TERMS; s++) {
                terms->mix[s][t] = scale * terms->forms[s][t];
#pragma GCC unroll 4
                for (size_t l = t + 1; l <= s; l++)
                    terms->forms[s][l] += terms->mix[s][t] * terms->forms[l][t];
            }
        }
        psd_kernels->add_terms(&problem->range.metric, terms);
    }
    return true;
}

/* A sweep returns PSDLAB_EXHAUSTED if another is needed, and otherwise how the fit ended. */
typedef psdlab_ending (*psd_sweep)(void *method);

/* Runs the sweeps and overwrites the caller's factor, unless it is interrupted. */
psdlab_status psd_run_sweeps(psd_pairwise *problem, psd_sweep sweep, void *method, size_t most,
                             psdlab_fit_report *report);

/* ---- Online methods ---- */

/* Each sweep finds all the pairs in `order`, shuffled anew. One in which they all hold is the last.
 */
psdlab_status psd_run_epochs(psd_pairwise *problem, psd_sweep sweep, void *method,
                             const psdlab_epoch_options *options, psdlab_fit_report *report);

/* √(r/T): the step that online gradient methods take to travel √r, the size of I, in T visits. */
static inline double psd_online_step(const psd_pairwise *problem, size_t epochs) {
    return sqrt((double)problem->range.metric.rows /
                fmax(1, (double)problem->count * (double)epochs));
}
