/* The stages of one fit, in order. docs/auto.md describes them. */
#pragma once

#include "auto/table.h"

typedef enum { PSD_UNIFORM, PSD_BY_RELEVANCE, PSD_SELECTED } psd_weighting;

/* One setting of the hyperparameters. */
typedef struct {
    const char *name;
    psd_weighting weighting;
    double shrinkage, noise_sd, weight_decay;
    bool is_lda; /* LDA gives one axis fewer than the classes, and takes no SGD step */
} psd_candidate;

/* Gives each of the table's columns a weight. Feature selection leaves most at 0. */
psdlab_status psd_weight_columns(float *weights, psd_subset set, psd_weighting weighting,
                                 bool quick, psdlab_random *random);

/* Finds orthonormal rows that span the class means and the top principal directions of the
 * weighted columns, and multiplies them by the weights. */
psdlab_status psd_find_subspace(psd_floats basis, psd_subset set, const float *weights,
                                psdlab_random *random);

/* A map to coordinates in which the shrunk within-class scatter is I, by falling total variance. */
typedef struct {
    psd_floats map; /* from the table's columns */
    float *variances;
} psd_whitening;

/* S ← (1 − shrinkage) S + shrinkage · m I, on the lower triangle. `total` sets a floor for m. */
void psd_shrink(psd_floats within, psd_floats total, double shrinkage);

/* The whitening has at most `width` coordinates. */
psdlab_status psd_find_whitening(psd_whitening *whitening, psd_arena *arena, psd_subset set,
                                 const float *weights, double shrinkage, size_t width,
                                 psdlab_random *random);

typedef struct {
    psd_floats map; /* Gᵀ on the table's columns; its rows are the rank */
    size_t steps;
} psd_learned;

/* Runs the stages above, and then minimises the NCA loss. A `rank` of 0 asks for a generous one,
 * and any other is lowered to the whitening's width. A `quick` fit is a shorter one, for
 * cross-validation. */
psdlab_status psd_fit_candidate(psd_learned *learned, psd_arena *arena, psd_subset set,
                                const psd_candidate *candidate, size_t rank, bool quick,
                                psdlab_random random);

/* Does what psd_project() does, but writes unpadded doubles. */
psdlab_status psd_project_doubles(psd_matrix points, psd_floats map, psd_subset set);

enum { PSD_QUICK_WIDTH = 96, PSD_TEMPERATURES = 9 };

/* Validation scores, each summed over the held-out rows. */
typedef struct {
    /* The Brier score (1 − pᵢ)². Each temperature doubles the squared distances. */
    double losses[PSD_TEMPERATURES];
    size_t correct; /* rows that 5-NN classifies correctly */
} psd_scores;

/* Does a quick fit on the first `training` rows, at least 5, and scores it on the others. */
psdlab_status psd_validate(psd_scores *scores, psd_subset set, size_t training,
                           const psd_candidate *candidate, size_t rank, psdlab_random random);

enum { PSD_CANDIDATES = 6 };

/* The chosen candidates, by falling weight. The weights sum to 1. */
typedef struct {
    size_t count;
    const psd_candidate *candidates[PSD_CANDIDATES];
    double weights[PSD_CANDIDATES];
    double accuracy; /* of the first, on the held-out rows; NaN if there were none */
} psd_ensemble;

/* Chooses candidates and their weights by cross-validation. */
psdlab_status psd_select_candidates(psd_ensemble *ensemble, psd_subset set, size_t rank,
                                    psdlab_random random);

/* Fits each chosen candidate, and gives the principal axes of Σ weight · G Gᵀ, by falling variance.
 * A `rank` of 0 drops the axes whose variance is negligible. */
psdlab_status psd_fit_ensemble(psd_learned *learned, psd_arena *arena, psd_subset set,
                               const psd_ensemble *ensemble, size_t rank, psdlab_random random);
