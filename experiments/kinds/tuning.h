/* Picks the values of a method's tuned keys by cross-validation within the training data. */
#pragma once

#include "kinds/folds.h"
#include "kinds/training.h"

extern const Param tuning_params[];

typedef struct {
    /* Learns from all but part `index` of the training data, and adds to the tally its loss on that
     * part. With `parts` = 0 it learns from all of it, and scores the test data. */
    bool (*run)(const void *context, const Trial *trial, size_t index, size_t parts, Tally *tally,
                GError **error);
    const void *context;
} Learner;

/* Tunes, if there is anything to tune, and then runs the best candidate for real. */
bool run_tuned(const Trial *trial, Learner learner, Tally *tally, GError **error);

/* For kinds whose data are rows. */
typedef struct {
    Fold *(*draw_synthetic)(const Trial *trial, GError **error);
    bool (*run_fold)(const Trial *trial, const Fold *fold, Tally *tally, GError **error);
} FoldLearner;

bool run_tuned_on_fold(const Trial *trial, FoldLearner learner, const Fold *fold, Tally *tally,
                       GError **error);

/* Calls run_tuned() on each of the trial's folds, until one diverges. */
bool cross_validate(const Trial *trial, FoldLearner learner, const char *metric, Tally *tally,
                    GError **error);

/* The training rows left to a method when it tunes, out of `rows`. */
size_t rows_when_tuning(const Trial *trial, size_t rows);
