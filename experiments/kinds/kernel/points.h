/* The points of a kernel-learning trial. */
#pragma once

#include "kinds/folds.h"
#include "preprocess/kernel.h"

extern const Param kernel_data_params[];

bool check_kernel_data(const Trial *trial, GError **error);

/* Their sizes, known without drawing them. */
Rows kernel_shape(const Trial *trial);

/* All are in the training part of a fold that the cache owns. With a precomputed kernel, their
 * features are its rows. NULL on failure. */
const Fold *kernel_points(const Trial *trial, GError **error);
