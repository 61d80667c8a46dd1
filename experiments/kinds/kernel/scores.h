/* Scores of a learned kernel, given as its factor over the labelled points. */
#pragma once

#include "kinds/folds.h"

extern const Param kernel_score_params[];

/* The points that are scored: all, or the first of a shuffle if there are more than `sample`. */
size_t scored_point_count(const Trial *trial, size_t points);

/* The NMI of K-means with the classes, and the cross-validated error of kNN. */
bool kernel_scores(double *nmi, double *knn_error, const Trial *trial, const Rows *points,
                   const Model *model, GError **error);
