/* A set that is too wide to make dense stays where it is. A fold of it has one feature, the row's
 * number in the set, so it is split and tuned like any other. */
#pragma once

#include "kinds/folds.h"

/* Only a method with `fit_unaided` is given such a set; the others get it hashed. */
bool keeps_rows_sparse(const Trial *trial);

/* The part's rows; `owner` gets their arrays, for g_free(). */
psdlab_samples sparse_rows_of(const Part *part, const Dataset *set, GPtrArray *owner);

/* Gᵀx for the training rows and then the test rows. */
double *sparse_embedding(const Fold *fold, const Dataset *set, const double *factor, size_t rank);
