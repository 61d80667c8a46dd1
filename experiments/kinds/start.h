/* The rank of a trial's model, and the factor that its method starts from. */
#pragma once

#include "kinds/folds.h"

extern const Param rank_params[];

/* The method's `rank`; if that is auto, a data set's or else `usual`; and `full` if it is full or
 * must be. */
size_t model_rank(const Trial *trial, size_t usual, size_t full);
bool check_rank(const Trial *trial, size_t full, GError **error);

/* For a kind's `warning`: a high rank that the user did not ask for. */
char *rank_warning(const Trial *trial, size_t rank);

/* Whether the method's `start` means the principal directions: pca, or auto below full rank. */
bool starts_from_pca(const Trial *trial, size_t dim, size_t rank);

/* A new start that is not from the principal directions: gaussian, frame, or else the identity. */
double *plain_start(const Trial *trial, size_t dim, size_t rank, size_t fold);

/* Of the training rows; owned by the memo. NULL on failure. */
const double *principal_directions(const Fold *fold, size_t rank, GError **error);

/* A new start of either sort. NULL on failure. */
double *start_factor(const Trial *trial, const Fold *fold, size_t rank, GError **error);
/* Names, in the memo, something that depends on that start. */
char *start_key(const Trial *trial, const Fold *fold, size_t rank, const char *what);

/* The fold in coordinates of the space that its training rows span, which has fewer dimensions
 * than there are rows. A method that starts in that space never leaves it, so it learns the same
 * metric there. NULL on failure. */
const Fold *fold_in_span(const Fold *fold, GError **error);

/* A factor learned in the span of `fold`, in the fold's own coordinates. */
double *factor_from_span(const Fold *fold, const double *factor, size_t rank);
