/* What polar.c shares with polar_minibatch.c and polar_tall.c. The symbols are those of polar.c. */
#pragma once

#include "psd/geometry.h"

typedef struct {
    psd_matrix g, u, r;
} psd_polar_point;

/* The layout of a tangent, and of the start of the scratch. */
typedef struct {
    psd_matrix tall, square;
    double *rest;
} psd_tall_and_square;

static inline psd_tall_and_square psd_polar_split(const psd_space *space, const double *array) {
    size_t d = space->dim, r = space->rank;
    psd_matrix tall = psd_view(array, d, r), square = psd_view(array + d * r, r, r);
    return (psd_tall_and_square){tall, square, square.at + r * r};
}

static inline psd_polar_point psd_as_polar(const psd_space *space, const double *point) {
    psd_tall_and_square after_g = psd_polar_split(space, point + space->dim * space->rank);
    return (psd_polar_point){psd_factor(space, point), after_g.tall, after_g.square};
}

/* At full rank there is no other subspace to move to. */
static inline bool psd_subspace_moves(const psd_space *space) {
    return space->lambda > 0 && space->rank < space->dim;
}

/* The two halves of a retraction: new U and R, and then G = U R. */
bool psd_polar_move(double *next, const psd_space *space, const double *point, double step,
                    const double *tangent);
void psd_polar_form_factor(double *point, const psd_space *space);
