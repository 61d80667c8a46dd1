/* Small classification problems for the metric-learning baselines. */
#pragma once

#include "base/arena.h"

typedef struct {
    psdlab_observations data;
    double *points, *bounds; /* the same arrays as the observations', to edit */
    psdlab_pair *pairs;
    int8_t *relations;
    uint32_t *classes;
} labelled_problem;

/* Three overlapping Gaussian classes, and random pairs of distinct points. A similar pair must
 * shrink to half its distance, and a dissimilar one grow by half. */
labelled_problem random_labelled(psd_arena *arena, uint64_t seed, size_t dim, size_t point_count,
                                 size_t pair_count);

double *identity_of(psd_arena *arena, size_t side);
/* Tr(W X) for observation i. */
double naive_distance(const psdlab_observations *data, const double *w, size_t i);
