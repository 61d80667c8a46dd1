/* A model's predictions for whole sets of rows, and its loss on them. */
#pragma once

#include "model/model.h"

/* z of the rows, for g_free(), or NULL. If the model has the queries' own, these are the queries.
 */
double *model_embedding(const Model *model, const Rows *rows, GError **error);

bool model_predict_classes(const Model *model, const Rows *rows, uint32_t *classes, GError **error);

/* The rows, a matrix with targets, as observations y ≈ xᵀWx. */
psdlab_observations quadratic_observations(const Rows *rows);

/* The number of mistakes if the rows have classes, and else the sum of squared errors. */
bool model_loss(const Model *model, const Rows *rows, double *loss, GError **error);
