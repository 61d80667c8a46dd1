#include "kinds/regression/subspace_shapes.h"

#include <math.h>
#include <string.h>

enum { OUTLINE_POINTS = 96, MOST_DOTS = 5000 };

/* W's two leading eigenvectors: the principal directions of its factor's columns and their
 * negatives. NULL if they cannot be found. */
static double *leading_plane(const double *factor, size_t dim, size_t rank) {
    g_autofree double *both = g_new(double, 2 * dim * rank);
    for (size_t i = 0; i < dim * rank; i++) {
        both[i] = factor[i];
        both[dim * rank + i] = -factor[i];
    }
    g_autofree double *plane = g_new(double, 2 * dim);
    return psdlab_pca(both, 2 * rank, dim, 2, plane) == PSDLAB_OK ? g_steal_pointer(&plane) : NULL;
}

/* The curve cos(t) a + sin(t) b, for the two vectors in `axes`. */
static void add_outline(Outcome *outcome, const char *name, const double *axes, size_t dim,
                        double size) {
    double points[OUTLINE_POINTS * 3];
    for (size_t i = 0; i < OUTLINE_POINTS; i++) {
        double angle = 2 * G_PI * (double)i / OUTLINE_POINTS;
        for (size_t j = 0; j < dim; j++)
            points[i * dim + j] = size * (cos(angle) * axes[j] + sin(angle) * axes[dim + j]);
    }
    outcome_add_shape(outcome, name, points, OUTLINE_POINTS, dim);
}

static void add_space_shapes(Outcome *outcome, const Fold *fold, const double *features,
                             size_t rows, const double *plane) {
    double reach = 0;
    for (size_t i = 0; i < 3 * rows; i++)
        reach = fmax(reach, fabs(features[i]));
    outcome_add_shape(outcome, "data", features, rows, 3);
    add_outline(outcome, "span", plane, 3, reach);
    g_autofree double *true_plane =
        fold->truth ? leading_plane(fold->truth, 3, fold->truth_rank) : NULL;
    if (true_plane)
        add_outline(outcome, "true-span", true_plane, 3, reach);
}

void add_subspace_shapes(Outcome *outcome, const Fold *fold, const Rows *train,
                         const double *factor) {
    size_t dim = train->dim;
    g_autofree double *plane = leading_plane(factor, dim, 2);
    if (!plane)
        return;
    size_t rows = MIN(train->count, MOST_DOTS);
    g_autofree double *projection = g_new(double, 2 * rows);
    psdlab_embed(train->values, rows, dim, 2, plane, projection);
    for (size_t i = 0; i < 2 * rows; i++)
        projection[i] /= sqrt(train->targets[i / 2]);
    outcome_add_shape(outcome, "projection", projection, rows, 2);

    /* U holds eigenvectors, so B is diagonal and the semi-axes are 1/‖Gᵀu‖. */
    double images[4];
    psdlab_embed(plane, 2, dim, 2, factor, images);
    double axes[4] = {1 / hypot(images[0], images[1]), 0, 0, 1 / hypot(images[2], images[3])};
    add_outline(outcome, "ellipse", axes, 2, 1);
    if (dim == 3)
        add_space_shapes(outcome, fold, train->values, rows, plane);
}
