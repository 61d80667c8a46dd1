/* A geometry turns S̄G into a gradient, and moves against it.
 *
 * A point is an array that starts with the factor G and goes on with whatever else the geometry
 * keeps. A tangent is an array in coordinates in which the metric is the plain dot product. */
#pragma once

#include "base/dense.h"

typedef struct psd_geometry psd_geometry;

typedef struct {
    const psd_geometry *geometry;
    size_t dim, rank;
    double lambda;
    size_t point_size, tangent_size, scratch_size;
    double *scratch;
} psd_space;

struct psd_geometry {
    /* The gradient is 2 S̄G and steps are straight lines in G, which solvers exploit. */
    bool is_flat;
    /* gradient() gives a direction of descent that is no gradient, so L-BFGS cannot use it. */
    bool is_mirror;
    /* Sets the space's three sizes, or refuses its shape. */
    psdlab_status (*measure)(psd_space *space);
    /* Fills in the rest of a point from its G. NULL if there is no rest. */
    psdlab_status (*complete)(double *point, const psd_space *space);
    /* Returns the rate at which the cost falls along retract(): the gradient's squared norm. */
    double (*gradient)(double *tangent, const psd_space *space, const double *point,
                       psd_matrix product);
    /* The point reached by a step against the tangent. False if there is none. */
    bool (*retract)(double *next, const psd_space *space, const double *point, double step,
                    const double *tangent);
    /* Evens out the curvature that W's spread of eigenvalues causes, down to those near `ridge`
     * times the largest; may be NULL. Symmetric and positive definite on tangents. Returns whether
     * there are any that small. */
    bool (*precondition)(double *const *tangents, size_t count, const psd_space *space,
                         const double *point, double ridge);
    /* Onto the tangents at a point; NULL if they are the same at every point. */
    void (*project)(double *tangent, const psd_space *space, const double *point);
};

extern const psd_geometry psd_flat, psd_polar, psd_affine, psd_affine_first_order,
    psd_log_euclidean;

/* Checks the options that shape the space. The arena is left for the caller to check. */
psdlab_status psd_take_space(psd_space *space, psd_arena *arena, const psdlab_fit_options *options,
                             size_t dim, size_t rank);

/* The point whose W is that of `factor`. */
psdlab_status psd_make_point(double *point, const psd_space *space, const double *factor);

static inline psd_matrix psd_factor(const psd_space *space, const double *point) {
    return psd_view(point, space->dim, space->rank);
}

static inline void psd_swap_points(double **a, double **b) {
    double *former = *a;
    *a = *b;
    *b = former;
}
