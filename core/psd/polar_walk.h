/* Polar steps on mini-batches of vectors. They are the steps of polar.c, taken without G or S̄G:
 * a point's G is out of date until psd_polar_form_factor(). */
#pragma once

#include "psd/minibatch.h"
#include "psd/polar.h"

typedef struct psd_walk psd_walk;

/* NULL unless the space is polar and the mini-batch holds vectors. `tangent` is working memory. */
psd_walk *psd_take_walk(psd_arena *arena, const psd_space *space, const psd_minibatch *batch,
                        double *tangent);

/* A step is these three in turn. They use up the mini-batch. */
double psd_walk_cost(psd_walk *walk, const psd_minibatch *batch, const double *point);
/* Finds the gradient, and returns its squared norm. */
double psd_walk_aim(psd_walk *walk, psd_minibatch *batch, const double *point);
/* Moves *point, perhaps by exchanging it with *spare. False if it is lost. */
bool psd_walk_move(psd_walk *walk, double **point, double **spare, double step);
