/* Training and test rows: a split of a data set, scaled by what its training rows show. */
#pragma once

#include "kinds/kind.h"

typedef struct {
    size_t rows;
    double *features;
    uint32_t *classes;
    double *targets;
} Part;

typedef struct {
    char *key; /* in the memo, which owns every finished fold */
    size_t index, dim;
    Part train, test;
    double *truth; /* of synthetic regression: a factor of W* */
    size_t truth_rank;
    const psdlab_observations *given; /* a user's pairs of training rows, in place of random ones */
} Fold;

/* The keys of [data] that say where rows come from, and how they are split. */
extern const Param source_params[], split_params[];

/* The sizes of a trial's data, known without drawing it. */
typedef struct {
    size_t folds, dim, rows;
    size_t train_rows; /* in the smallest training part */
} FoldShape;

FoldShape fold_shape(const Trial *trial);
bool check_folds(const Trial *trial, GError **error);

Fold *fold_new(size_t dim, size_t train_rows, size_t test_rows, LabelType labels);
void fold_free(Fold *fold);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fold, fold_free)
/* Hands the fold to the memo. */
const Fold *fold_keep(Fold *fold, const char *key);

/* The data set's rows in the given order, of which test_start to test_end are for testing. */
Fold *fold_of_rows(const Trial *trial, const uint32_t *order, size_t rows, size_t test_start,
                   size_t test_end);
/* Fold `index` of the trial's data set. */
Fold *fold_of_dataset(const Trial *trial, size_t index);

/* A fold's training rows, split again. */
const Fold *inner_fold(const Fold *outer, size_t index, size_t folds);
