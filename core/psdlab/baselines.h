/* The methods that the paper compares with: PCA, ITML, LEGO, POLA and LMNN.
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PSDLAB_BASELINES_H
#define PSDLAB_BASELINES_H

#include "psd.h"

PSDLAB_BEGIN_DECLS

/* ---- Principal components ---- */

/**
 * Finds the top principal directions. Its square working arrays have the side min(count, dim).
 *
 * @param points          The points, count × dim. They need not be centred.
 * @param count           The number of points, which is at least 1.
 * @param dim             The number of coordinates of a point.
 * @param rank            The number of directions, from 1 to dim.
 * @param[out] directions Receives orthonormal vectors, rank × dim, by falling variance.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_pca(const double *points, size_t count, size_t dim, size_t rank,
                         double *directions);

/**
 * Does what psdlab_pca() does, for dense or sparse rows. Sparse rows stay sparse.
 *
 * @param rows            The rows, which must be finite. Their labels are not read.
 * @param rank            The number of directions, from 1 to dim.
 * @param[out] directions Receives orthonormal vectors, rank × dim, by falling variance.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_sample_pca(const psdlab_samples *rows, size_t rank, double *directions);

/* ---- Metric learning in a fixed range ----
 *
 * Each method keeps the range of its start G₀. It embeds the points by G₀, learns a rank × rank
 * matrix A from A = I, and returns G₀ A^½. The observations are PSDLAB_POINT_PAIRS or
 * PSDLAB_INDEX_PAIRS, and their targets are squared distances, so they are never negative. A pair
 * whose points G₀ does not tell apart is skipped, since no A moves it. */

/** Lets the method choose a parameter from the data. */
#define PSDLAB_AUTO (-1.0)

/** The options of ITML. Start from psdlab_itml_defaults(). */
typedef struct {
    /** The weight of the slack penalty. INFINITY allows no slack, and the default is 1. */
    double gamma;
    /** The fit has converged when a sweep changes the dual variables by no more than this fraction.
     * The default is 1e-3. */
    double tolerance;
    /** The most passes over the pairs. The default is 50. */
    size_t max_sweeps;
    /** The progress callback. By default there is none. */
    psdlab_monitor monitor;
} psdlab_itml_options;

/** @return The default options of psdlab_itml(). */
psdlab_itml_options psdlab_itml_defaults(void);

/**
 * Runs ITML (Davis et al., 2007), which finds by Bregman projections the A that meets the bounds
 * and is nearest to I in LogDet divergence. On index pairs this is LogDet-KL (Kulis, Sustik and
 * Dhillon, 2009). Bounds that conflict and have no slack use up all the sweeps.
 *
 * @param observations   The pairs, with bounds on their squared distances.
 * @param options        The slack and the rules for stopping.
 * @param rank           The rank of the factor, from 1 to dim.
 * @param[in,out] factor Holds G₀, rank × dim, and receives G₀ A^½.
 * @param[out] report    Receives how the fit ended.
 * @return PSDLAB_OK, even if the fit did not converge, or the reason for failure.
 */
psdlab_status psdlab_itml(const psdlab_observations *observations,
                          const psdlab_itml_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

/** The options of LEGO and POLA. Start from psdlab_epoch_defaults(). */
typedef struct {
    size_t epochs;          /**< The most passes over the pairs. The default is 10. */
    psdlab_random random;   /**< The stream that shuffles the pairs. */
    psdlab_monitor monitor; /**< The progress callback. By default there is none. */
} psdlab_epoch_options;

/** @return The default options of psdlab_lego() and psdlab_pola(). */
psdlab_epoch_options psdlab_epoch_defaults(void);

/**
 * Runs LEGO (Jain et al., 2008), which takes a LogDet-regularised step on each violated pair.
 *
 * @param observations   The pairs, with bounds on their squared distances.
 * @param eta            The step size, which is positive, or PSDLAB_AUTO.
 * @param options        The epochs, the random stream and the monitor.
 * @param rank           The rank of the factor, from 1 to dim.
 * @param[in,out] factor Holds G₀, rank × dim, and receives G₀ A^½.
 * @param[out] report    Receives how the fit ended.
 * @return PSDLAB_OK, even if the fit did not converge, or the reason for failure.
 */
psdlab_status psdlab_lego(const psdlab_observations *observations, double eta,
                          const psdlab_epoch_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

/**
 * Runs POLA (Shalev-Shwartz, Singer and Ng, 2004), which learns a metric and a threshold that
 * separates similar pairs from dissimilar ones by a margin.
 *
 * @param observations   The pairs, each similar (PSDLAB_AT_MOST) or dissimilar (PSDLAB_AT_LEAST).
 *                       The targets' values play no part.
 * @param gamma          Damps the steps. It is at least 0, or PSDLAB_AUTO.
 * @param options        The epochs, the random stream and the monitor.
 * @param rank           The rank of the factor, from 1 to dim.
 * @param[in,out] factor Holds G₀, rank × dim, and receives G₀ A^½.
 * @param[out] report    Receives how the fit ended.
 * @return PSDLAB_OK, even if the fit did not converge, or the reason for failure.
 */
psdlab_status psdlab_pola(const psdlab_observations *observations, double gamma,
                          const psdlab_epoch_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

/** The options of LMNN. Start from psdlab_lmnn_defaults(). */
typedef struct {
    /** The number of target neighbours, of its own class, that a point has. The default is 3. */
    size_t targets;
    /** The weight of pushing other classes away, above 0 and at most 1. The default is 0.5. */
    double mu;
    /** The fit has converged when the cost or the factor changes by no more than this fraction. The
     * default is 1e-4. */
    double tolerance;
    /** The most iterations of L-BFGS. The default is 200. */
    size_t max_iterations;
    /** The progress callback. By default there is none. */
    psdlab_monitor monitor;
} psdlab_lmnn_options;

/** @return The default options of psdlab_lmnn(). */
psdlab_lmnn_options psdlab_lmnn_defaults(void);

/**
 * Runs LMNN (Weinberger and Saul, 2009). Its memory is linear in the number of points.
 *
 * @param observations   The points. Their pairs play no part, and there may be none.
 * @param classes        The class of each point.
 * @param options        The loss's parameters and the rules for stopping.
 * @param rank           The rank of the factor, from 1 to dim.
 * @param[in,out] factor Holds G₀, rank × dim, and receives G₀ A^½.
 * @param[out] report    Receives how the fit ended.
 * @return PSDLAB_OK, even if the fit did not converge, or the reason for failure.
 */
psdlab_status psdlab_lmnn(const psdlab_observations *observations, const uint32_t *classes,
                          const psdlab_lmnn_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

PSDLAB_END_DECLS

#endif
