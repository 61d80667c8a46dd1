/* The stages of one fit, in order. docs/auto.md describes them. */
#pragma once

#include "auto/table.h"

typedef enum { PSD_EVEN, PSD_BY_RELEVANCE, PSD_SELECTED } psd_weighting;

typedef struct {
    const char *name;
    psd_weighting weighting;
    double shrinkage, jitter, decay;
    bool is_lda; /* it keeps the discriminants, one fewer than the classes, and takes no step */
} psd_recipe;

/* A weight for each of the table's columns; a selection leaves most at 0. */
psdlab_status psd_weigh_columns(float *weights, psd_subset set, psd_weighting weighting,
                                bool rehearsal, psdlab_random *random);

/* Orthonormal rows that span the class means and the main scatter of the weighted columns, times
 * the weights. */
psdlab_status psd_find_subspace(psd_floats basis, psd_subset set, const float *weights,
                                psdlab_random *random);

/* Coordinates in which the shrunk scatter within classes is I, by falling total variance. */
typedef struct {
    psd_floats map; /* from the table's columns */
    float *variances;
} psd_frame;

/* The frame has at most `width` coordinates. */
psdlab_status psd_find_frame(psd_frame *frame, psd_arena *arena, psd_subset set,
                             const float *weights, double shrinkage, size_t width,
                             psdlab_random *random);

typedef struct {
    psd_floats map; /* Gᵀ on the table's columns; its rows are the rank */
    size_t steps;
} psd_learned;

/* The stages above, and the descent. A `rank` of 0 is a generous one, and any other is lowered to
 * the frame's width. A rehearsal is a shorter fit. */
psdlab_status psd_follow_recipe(psd_learned *learned, psd_arena *arena, psd_subset set,
                                const psd_recipe *recipe, size_t rank, bool rehearsal,
                                psdlab_random random);

/* psd_project(), into unpadded doubles. */
psdlab_status psd_project_doubles(psd_matrix points, psd_floats map, psd_subset set);

enum { PSD_REHEARSAL_WIDTH = 96, PSD_TEMPERATURES = 9 };

/* Sums over held-out rows. */
typedef struct {
    double losses[PSD_TEMPERATURES]; /* (1 − pᵢ)², with the squared distances doubling each time */
    size_t right;                    /* by 5-NN */
} psd_marks;

/* Rehearses on the first `known` rows, at least 5, and holds out the others. */
psdlab_status psd_rehearse(psd_marks *marks, psd_subset set, size_t known, const psd_recipe *recipe,
                           size_t rank, psdlab_random random);

enum { PSD_RECIPES = 6 };

/* Recipes by falling share. The shares sum to 1. */
typedef struct {
    size_t count;
    const psd_recipe *recipes[PSD_RECIPES];
    double shares[PSD_RECIPES];
    double accuracy; /* of the first, on the held-out rows; NaN if there were none */
} psd_choice;

psdlab_status psd_choose_recipes(psd_choice *choice, const psd_table *table, size_t rank,
                                 psdlab_random random);

/* Follows each recipe, and gives the principal axes of Σ share · G Gᵀ, by falling variance. A
 * `rank` of 0 drops those that came to nothing. */
psdlab_status psd_blend_recipes(psd_learned *learned, psd_arena *arena, psd_subset set,
                                const psd_choice *choice, size_t rank, psdlab_random random);
