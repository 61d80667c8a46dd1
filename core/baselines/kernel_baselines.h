/* Kernels, the baselines of kernel learning, and clustering scores. */
#pragma once

#include "psdlab.h"

/* ---- Kernels ----
 *
 * A kernel K is a symmetric count × count array. Its factor G, with K ≈ G Gᵀ, is `rank` vectors of
 * `count` coordinates. */

/* Kᵢⱼ = exp(−gamma ‖xᵢ − xⱼ‖²), for gamma ≥ 0. An offset in the points costs no accuracy. */
psdlab_status psdlab_gaussian_kernel(const double *points, size_t count, size_t dim, double gamma,
                                     double *kernel);

/* Moves the points' mean in feature space to the origin, so that every row sums to 0. */
psdlab_status psdlab_centre_kernel(double *kernel, size_t count);

/* G = V √Λ for the top `rank` eigenpairs, falling. A negative eigenvalue counts as 0, and each
 * vector's largest entry is positive. The kernel is taken as it is: centre it first. */
psdlab_status psdlab_kernel_pca(const double *kernel, size_t count, size_t rank, double *factor);

typedef struct {
    size_t neighbours; /* of each point in the graph; above count − 1 it means all */
    double ridge;      /* δ > 0, in the kernel's units */
} psdlab_ksr_options;

/* Kernel spectral regression (Cai, He and Han, 2007) on a positive semidefinite kernel of
 * constraints->dim points. The constraints are PSDLAB_INDEX_PAIRS, and there may be none. Only
 * their relations are read: PSDLAB_AT_MOST joins a pair, and PSDLAB_AT_LEAST parts it. A graph has
 * one response fewer than it has linked points; vectors past that are 0. Usual options: {5, 0.01}.
 */
psdlab_status psdlab_ksr(const double *kernel, const psdlab_observations *constraints,
                         const psdlab_ksr_options *options, size_t rank, double *factor);

typedef struct {
    size_t neighbours;     /* of each point in the graph; above count − 1 it means all */
    double tolerance;      /* on the relative error of the kept squared distances */
    size_t max_iterations; /* of L-BFGS, in all */
} psdlab_mvu_options;

/* Maximum variance unfolding (Weinberger, Sha and Saul, 2004): the centred kernel of largest trace
 * that keeps the distances between neighbours. `factor` gets its top `rank` principal components,
 * which are 0 past the solution's own rank, and is not read. Usual options: {5, 1e-3, 5000}. */
psdlab_status psdlab_mvu(const double *kernel, size_t count, const psdlab_mvu_options *options,
                         size_t rank, double *factor, psdlab_fit_report *report);

/* ---- Clustering ---- */

/* K-means: the best of `starts` runs from k-means++ centres. `inertia`, unless it is NULL, gets the
 * sum of squared distances from the points to their clusters' means. With fewer distinct points
 * than `clusters`, some clusters stay empty. */
psdlab_status psdlab_kmeans(const double *points, size_t count, size_t dim, size_t clusters,
                            size_t starts, psdlab_random random, uint32_t *assignments,
                            double *inertia);

/* The normalised mutual information 2 I / (H₁ + H₂) of two labellings, in [0, 1]. Labels may have
 * any values. It is 1 if both labellings are constant. */
psdlab_status psdlab_nmi(const uint32_t *first, const uint32_t *second, size_t count, double *nmi);
