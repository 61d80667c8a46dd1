/* Random pairs of labelled points, each with a bound on its squared distance. */
#pragma once

#include "kinds/kind.h"

typedef struct {
    size_t count;
    psdlab_pair *pairs;
    double *bounds;
    int8_t *relations; /* at most within a class, at least across two */
    size_t identical;  /* pairs left out: no metric can move their two points apart */
} Constraints;

void constraints_clear(Constraints *constraints);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Constraints, constraints_clear)

extern const Param pair_params[];

/* The key `pairs`, resolved. */
size_t constraints_wanted(const Trial *trial, size_t rows, size_t classes);

/* Draws `count` pairs, with replacement, from the points of `points`. The bounds are left unset.
 * A larger count extends the draw of a smaller one. */
Constraints constraints_draw(psdlab_random random, size_t count, const psdlab_observations *points,
                             const uint32_t *classes);

/* The same for pairs that the user gave. */
Constraints constraints_given(const psdlab_observations *given, const psdlab_observations *points);

/* Takes part `index` of `parts` out, and returns a view of it; with no parts, an empty one. */
Constraints constraints_hold_out(Constraints *constraints, size_t index, size_t parts);

/* `points`, with these pairs and bounds. */
psdlab_observations constraints_on(const Constraints *constraints, psdlab_observations points);
