/* Kernel matrices, and the baselines that learn them. A kernel K is a symmetric count × count
 * array. Its factor G, with K ≈ G Gᵀ, is `rank` vectors of `count` coordinates.
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PSDLAB_KERNEL_H
#define PSDLAB_KERNEL_H

#include "psd.h"

PSDLAB_BEGIN_DECLS

/**
 * Computes the Gaussian kernel Kᵢⱼ = exp(−gamma ‖xᵢ − xⱼ‖²).
 *
 * @param points      The points, count × dim. An offset in them costs no accuracy.
 * @param count       The number of points.
 * @param dim         The number of coordinates of a point.
 * @param gamma       The inverse of the squared width, which must not be negative.
 * @param[out] kernel Receives K, count × count.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_gaussian_kernel(const double *points, size_t count, size_t dim, double gamma,
                                     double *kernel);

/**
 * Moves the points' mean in feature space to the origin, so that every row of K sums to 0.
 *
 * @param[in,out] kernel K, count × count, which is centred in place.
 * @param count          The number of points.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_centre_kernel(double *kernel, size_t count);

/**
 * Runs kernel PCA, which gives G = V √Λ for the top eigenpairs. A negative eigenvalue counts as 0.
 *
 * @param kernel      K, count × count. It is taken as it is, so centre it first.
 * @param count       The number of points.
 * @param rank        The number of eigenpairs, from 1 to `count`.
 * @param[out] factor Receives G, rank × count, by falling eigenvalue. Each vector's largest entry
 *                    is positive.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_kernel_pca(const double *kernel, size_t count, size_t rank, double *factor);

/** The options of kernel spectral regression. The usual ones are {5, 0.01}. */
typedef struct {
    size_t neighbours; /**< Each point's neighbours in the graph. Above count − 1 it means all. */
    double ridge;      /**< The ridge δ > 0, in the kernel's units. */
} psdlab_ksr_options;

/**
 * Runs kernel spectral regression (Cai, He and Han, 2007).
 *
 * @param kernel      A positive semidefinite kernel on constraints->dim points.
 * @param constraints PSDLAB_INDEX_PAIRS, of which there may be none. Only their relations are read:
 *                    PSDLAB_AT_MOST joins a pair, and PSDLAB_AT_LEAST separates it.
 * @param options     The graph's size and the ridge.
 * @param rank        The rank of the factor, from 1 to the number of points.
 * @param[out] factor Receives G, rank × points. A graph has one response fewer than it has linked
 *                    points, and the vectors past that are 0.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_ksr(const double *kernel, const psdlab_observations *constraints,
                         const psdlab_ksr_options *options, size_t rank, double *factor);

/** The options of maximum variance unfolding. The usual ones are {5, 1e-3, 5000}. */
typedef struct {
    size_t neighbours; /**< Each point's neighbours in the graph. Above count − 1 it means all. */
    double tolerance;  /**< The relative error that is allowed in the kept squared distances. */
    size_t max_iterations; /**< The most iterations of L-BFGS, in all. */
} psdlab_mvu_options;

/**
 * Runs maximum variance unfolding (Weinberger, Sha and Saul, 2004), which finds the centred kernel
 * of largest trace that keeps the distances between neighbours.
 *
 * @param kernel      The kernel that gives the distances, count × count.
 * @param count       The number of points.
 * @param options     The graph's size and the rules for stopping.
 * @param rank        The rank of the factor, from 1 to `count`.
 * @param[out] factor Receives the solution's top principal components, rank × count. They are 0
 *                    past the solution's own rank.
 * @param[out] report Receives how the fit ended.
 * @return PSDLAB_OK, even if the fit did not converge, or the reason for failure.
 */
psdlab_status psdlab_mvu(const double *kernel, size_t count, const psdlab_mvu_options *options,
                         size_t rank, double *factor, psdlab_fit_report *report);

PSDLAB_END_DECLS

#endif
