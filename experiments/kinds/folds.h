/* A trial's training and test rows. */
#pragma once

#include "kinds/trial.h"

typedef struct {
    size_t index;
    Rows *train, *test; /* there may be no test rows */
    double *truth;      /* of synthetic regression: a factor of W* */
    size_t truth_rank;
} Fold;

void fold_free(Fold *fold);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fold, fold_free)

/* Hands the fold to the cache, and names its training rows there. */
const Fold *fold_keep(Fold *fold, const char *key);

/* The keys of [data] that say how rows are split. */
extern const Param split_params[];

size_t fold_count(const Trial *trial);
bool check_folds(const Trial *trial, GError **error);

/* The sizes of the smallest training part, known without drawing it. */
Rows training_shape(const Trial *trial);

/* One of the trial's folds, which the cache owns; or NULL. */
const Fold *trial_fold(const Trial *trial, size_t index,
                       Fold *(*draw_synthetic)(const Trial *trial, GError **error), GError **error);
