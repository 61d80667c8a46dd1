/* A geometry turns S̄G into a gradient, and moves against it.
 *
 * A point is an array that starts with the factor G and goes on with whatever else the geometry
 * keeps. A tangent is an array in coordinates in which the metric is the plain dot product. */
#pragma once

#include "base/dense.h"

typedef struct psd_geometry psd_geometry;
typedef struct psd_curve psd_curve;
typedef struct psd_fused_step psd_fused_step;
typedef struct psd_minibatch psd_minibatch;

typedef struct {
    const psd_geometry *geometry;
    size_t dim, rank;
    double lambda;
    bool has_fixed_scale; /* no step changes the eigenvalues of W */
    size_t point_size, tangent_size, scratch_size;
    double *scratch;
} psd_space;

struct psd_geometry {
    /* The gradient is 2 S̄G and steps are straight lines in G, which solvers exploit. */
    bool has_straight_steps;
    /* gradient() gives a direction of descent that is no gradient, so L-BFGS cannot use it. */
    bool is_mirror;
    /* Sets the space's sizes and has_fixed_scale, or refuses its shape. */
    psdlab_status (*measure)(psd_space *space);
    /* Fills in the rest of a point from its G. NULL if there is no rest. */
    psdlab_status (*complete)(double *point, const psd_space *space);
    /* Returns the rate at which the cost falls along retract(): the gradient's squared norm. */
    double (*gradient)(double *tangent, const psd_space *space, const double *point,
                       psd_matrix product);
    /* The point reached by a step against the tangent. False if there is none. */
    bool (*retract)(double *next, const psd_space *space, const double *point, double step,
                    const double *tangent);
    /* Corrects for the ill conditioning that the spread of W's eigenvalues causes, down to those
     * near `ridge` times the largest. It is symmetric and positive definite on tangents, and
     * returns whether any eigenvalue is that small. It may be NULL. */
    bool (*precondition)(double *const *tangents, size_t count, const psd_space *space,
                         const double *point, double ridge);
    /* Projects on the tangent space at a point. It is NULL if all points share one. */
    void (*project)(double *tangent, const psd_space *space, const double *point);

    /* Quicker ways to take the same steps. Each may be NULL, or return NULL where it does not
     * apply. */
    psd_curve *(*take_curve)(psd_arena *arena, const psd_space *space);
    psd_fused_step *(*take_fused_step)(psd_arena *arena, const psd_space *space,
                                       const psd_minibatch *batch, double *tangent);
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
