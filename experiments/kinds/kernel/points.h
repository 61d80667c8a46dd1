/* The points of a kernel-learning trial, and the kernel that is given between them. A linear
 * kernel is never built as an n × n array unless a method needs it. */
#pragma once

#include "kinds/folds.h"

extern const Param kernel_data_params[], gaussian_params[];

/* Known without drawing the points. */
size_t kernel_point_count(const Trial *trial);
size_t kernel_class_count(const Trial *trial);
size_t kernel_feature_count(const Trial *trial);
bool check_kernel_data(const Trial *trial, GError **error);

/* For each class, whether the key lists it; all, if the key is absent. NULL if it names no class.
 */
bool *listed_classes(const Trial *trial, const char *key, GError **error);

/* The kernel between the fold's training rows, not centred. */
psdlab_status fill_kernel(double *kernel, const Trial *trial, const Fold *points);

/* All in the fold's training part. With a precomputed kernel, their features are its rows.
 * The memo owns this and what the next two return; each is NULL on failure. */
const Fold *kernel_points(const Trial *trial, GError **error);
const double *kernel_matrix(const Trial *trial, const Fold *points, GError **error);
/* The factor of the kernel's best approximation of that rank. */
const double *kernel_principal_factor(const Trial *trial, const Fold *points, size_t rank,
                                      GError **error);

/* Squared distances under the kernel. */
bool kernel_distances(double *distances, const Trial *trial, const Fold *points,
                      const psdlab_pair *pairs, size_t count, GError **error);
