/* Finds the pairs of points of different classes in which one is within the other's radius.
 * Radii are squared, as distances are. */
#pragma once

#include "base/dense.h"

typedef struct {
    const uint32_t *classes;
    psdlab_pair *pairs; /* those found since the list was last full */
    size_t count, capacity;
    bool overflowed;
    psd_interrupt interrupt;

    size_t *order; /* the points by rising radius */
    uint32_t *sorted_classes;
    double *norms;
    float *screen, *queries, *products;
} psd_impostors;

psd_impostors psd_take_impostors(psd_arena *arena, const uint32_t *classes, size_t rank,
                                 size_t point_count, size_t capacity);

typedef struct {
    void (*take)(void *context, const psdlab_pair *pairs, size_t count);
    void *context;
} psd_pair_sink;

/* Hands the sink, once, every pair with ‖yᵢ − yₗ‖² < max(radiusᵢ, radiusₗ), and perhaps some just
 * beyond. Unless it overflowed, the list then holds them all. `points` is padded, and should be
 * centred. False if the points are too large to square, or after an interrupt. */
bool psd_find_impostors(psd_impostors *found, psd_matrix points, const double *radii,
                        psd_pair_sink sink);
