/* The rank of a trial's model, and the factor that its method starts from. */
#pragma once

#include "kinds/folds.h"

extern const Param rank_params[];

/* The method's `rank`, or `otherwise`. */
size_t model_rank(const Trial *trial, size_t otherwise);
bool check_rank(const Trial *trial, size_t dim, GError **error);

/* By the method's `start`: gaussian, identity, pca, or auto (identity at full rank, else pca).
 * NULL on failure. */
double *start_factor(const Trial *trial, const Fold *fold, size_t rank, GError **error);
