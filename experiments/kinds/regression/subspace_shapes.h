/* Pictures of a rank-2 solution W = U B Uᵀ.
 *
 *   projection   the points Uᵀxᵢ/√yᵢ, which an exact model puts on
 *   ellipse      the curve zᵀBz = 1
 *   data, span   in three dimensions: the inputs, and a disc in the plane of U
 *   true-span    the same for the two leading eigenvectors of W*, where that is known */
#pragma once

#include "kinds/folds.h"

/* `train` is the matrix of the training rows, as the factor sees them. */
void add_subspace_shapes(Outcome *outcome, const Fold *fold, const Rows *train,
                         const double *factor);
