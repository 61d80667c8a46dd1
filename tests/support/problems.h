/* Random problems in every form of X, and naive mathematics to check the library against. */
#pragma once

#include "base/arena.h"

#define FOR_EACH_FORM(form)                                                                        \
    for (psdlab_form form = PSDLAB_MATRICES; (form) <= PSDLAB_INDEX_PAIRS; (form)++)

/* Runs on every instruction set that this processor has, and ends on the best again. */
#define FOR_EACH_VARIANT for (size_t v = 0; use_variant(v); v++)
bool use_variant(size_t index);

double *gaussians(psd_arena *arena, psdlab_random *random, size_t count);
double *copy_of(psd_arena *arena, const double *values, size_t count);

/* Targets are exact under `truth`. With `inequalities`, two in three are bounds. */
psdlab_observations random_observations(psd_arena *arena, psdlab_random *random, psdlab_form form,
                                        size_t dim, size_t count, size_t rank, const double *truth,
                                        bool inequalities);

/* G Gᵀ */
double *naive_w(psd_arena *arena, const double *factor, size_t dim, size_t rank);
/* Observation i's X, as a dim × dim array. */
double *naive_x(psd_arena *arena, const psdlab_observations *data, size_t i);
/* Returns f, and writes S̄ unless it is NULL. */
double naive_cost(const psdlab_observations *data, const double *w, double *mean_s);
/* A B, column-major. */
double *naive_product(psd_arena *arena, const double *a, const double *b, size_t rows, size_t depth,
                      size_t cols);
double *naive_transpose(psd_arena *arena, const double *a, size_t rows, size_t cols);
