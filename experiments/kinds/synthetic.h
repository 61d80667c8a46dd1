/* Data drawn from a trial's streams. Training and test rows have a stream each, so a sweep over
 * one size leaves the other part as it is. */
#pragma once

#include "kinds/folds.h"

extern const Param synthetic_params[], synthetic_regression_params[], synthetic_class_params[];

/* Dense rows of zeros with their labels, or NULL. Whoever makes them fills them in. */
Rows *matrix_new(size_t count, size_t dim, LabelType labels, GError **error);

static inline double *matrix_values(Rows *rows) {
    return (double *)rows->values;
}

static inline double *matrix_targets(Rows *rows) {
    return (double *)rows->targets;
}

static inline uint32_t *matrix_classes(Rows *rows) {
    return (uint32_t *)rows->classes;
}

bool check_synthetic_rank(const Trial *trial, GError **error);

/* x ~ N(0, I) and y = xᵀW*x (1 + ν), with ν of standard deviation `noise`. NULL on failure. */
Fold *draw_regression(const Trial *trial, GError **error);

/* x ~ N(mean of its class, I), with the means in a random subspace of dimension `rank`. */
Fold *draw_classes(const Trial *trial, size_t train_rows, size_t test_rows, GError **error);
