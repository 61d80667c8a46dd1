/* A k-d tree, which finds the exact neighbours among points of few dimensions without meeting most
 * of them. */
#pragma once

#include "base/dense.h"

typedef struct {
    psd_matrix points;
    uint32_t *order; /* the points, leaf by leaf */
    double *tiles;   /* their coordinates in that order, as nearest_centres() reads them */
    /* For each node; those below node i are 2i and 2i + 1. */
    psd_matrix lows, highs;
    uint32_t *earliest;
} psd_kd_tree;

psdlab_status psd_take_kd_tree(psd_kd_tree *tree, psd_arena *arena, psd_matrix points);

/* Fills `best` as psdlab_nearest() does, passing over the point `skipped`. Returns how many points
 * it met. */
size_t psd_search_kd_tree(psdlab_neighbour *best, size_t k, const psd_kd_tree *tree,
                          const double *query, size_t skipped);
