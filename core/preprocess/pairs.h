/* Pairs of rows, each with a bound on its squared distance. */
#pragma once

#include "preprocess/rows.h"

typedef struct {
    size_t count;
    psdlab_pair *pairs;
    double *bounds;
    int8_t *relations; /* at most within a class, at least across two */
    size_t identical;  /* pairs left out, since no metric can move their two points apart */
} Constraints;

void constraints_clear(Constraints *constraints);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Constraints, constraints_clear)

/* Draws `count` pairs with replacement, and leaves their bounds unset. A larger count extends the
 * draw of a smaller one. `points` is the matrix of the rows, or NULL to keep identical pairs. */
bool constraints_draw(Constraints *drawn, const Rows *rows, const double *points, size_t count,
                      psdlab_random random, GError **error);

/* The same for the pairs that came with the rows. */
bool constraints_given(Constraints *kept, const Rows *rows, const double *points, GError **error);

/* Takes part `index` of `parts` out, and returns a view of it; with no parts, an empty one. */
Constraints constraints_hold_out(Constraints *constraints, size_t index, size_t parts);

/* `points`, with these pairs and bounds. */
psdlab_observations constraints_on(const Constraints *constraints, psdlab_observations points);

/* The chance that a random similar pair is further apart than a random dissimilar one, which is one
 * minus the area under the ROC curve. It needs no unit of distance. */
bool pair_disorder(double *chance, const psdlab_observations *pairs, const double *factor,
                   size_t rank, GError **error);
