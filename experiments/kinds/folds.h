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
    size_t index, dim;
    Part train, test;
} Fold;

void fold_clear(Fold *fold);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fold, fold_clear)

/* The keys of [data] that say where rows come from, and how they are split. */
extern const Param source_params[], split_params[];

/* The sizes of a trial's data, known without drawing it. */
typedef struct {
    size_t folds, dim, rows;
    size_t train_rows; /* in the smallest training part */
} FoldShape;

FoldShape fold_shape(const Trial *trial);
bool check_folds(const Trial *trial, GError **error);

/* Room for the rows, with the given type of label. */
Fold fold_new(size_t dim, size_t train_rows, size_t test_rows, LabelType labels);

/* Fold `index` of the trial's data set. */
Fold fold_of_dataset(const Trial *trial, size_t index);
