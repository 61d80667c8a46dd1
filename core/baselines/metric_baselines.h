/* The metric-learning baselines.
 *
 * Each keeps the range of the start G₀ that `factor` holds. It embeds the points by G₀, learns a
 * rank × rank matrix A from A = I, and overwrites `factor` with G₀ A^½. The observations are
 * PSDLAB_POINT_PAIRS or PSDLAB_INDEX_PAIRS, and targets are squared distances, so never negative.
 * A pair whose points G₀ does not tell apart is skipped, since no A moves it. */
#pragma once

#include "psdlab.h"

/* For an option that can follow the data. */
#define PSDLAB_AUTO (-1.0)

/* ---- ITML (Davis et al., 2007) and LogDet-KL (Kulis, Sustik and Dhillon, 2009) ---- */

typedef struct {
    double gamma;     /* the price of moving a bound; INFINITY allows no slack */
    double tolerance; /* stop when a sweep changes the dual variables by this fraction */
    size_t max_sweeps;
    psdlab_monitor monitor;
} psdlab_itml_options;

psdlab_itml_options psdlab_itml_defaults(void);

/* The A nearest to I in LogDet divergence that meets the bounds, by Bregman projections. On index
 * pairs this is LogDet-KL. Bounds that conflict and have no slack use up all the sweeps. */
psdlab_status psdlab_itml(const psdlab_observations *observations,
                          const psdlab_itml_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

/* ---- LEGO (Jain et al., 2008) and POLA (Shalev-Shwartz, Singer and Ng, 2004) ---- */

typedef struct {
    size_t epochs;
    psdlab_random random; /* orders the pairs */
    psdlab_monitor monitor;
} psdlab_epoch_options;

psdlab_epoch_options psdlab_epoch_defaults(void);

/* A LogDet-regularised step of size `eta` on each violated pair. eta > 0, or PSDLAB_AUTO. */
psdlab_status psdlab_lego(const psdlab_observations *observations, double eta,
                          const psdlab_epoch_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

/* Learns a threshold that parts similar pairs (PSDLAB_AT_MOST) from dissimilar ones
 * (PSDLAB_AT_LEAST) by a margin; the targets' values play no part. `gamma` damps the steps, and is
 * at least 0, or PSDLAB_AUTO. */
psdlab_status psdlab_pola(const psdlab_observations *observations, double gamma,
                          const psdlab_epoch_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

/* ---- LMNN (Weinberger and Saul, 2009) ---- */

typedef struct {
    size_t targets;   /* neighbours of its own class that each point pulls in */
    double mu;        /* the weight of pushing other classes out, above 0 and at most 1 */
    double tolerance; /* stop when the cost or the factor changes by this fraction */
    size_t max_iterations;
    psdlab_monitor monitor;
} psdlab_lmnn_options;

psdlab_lmnn_options psdlab_lmnn_defaults(void);

/* Learns from the observations' points and their `classes`, not from the pairs. Memory is linear
 * in the points. */
psdlab_status psdlab_lmnn(const psdlab_observations *observations, const uint32_t *classes,
                          const psdlab_lmnn_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);
