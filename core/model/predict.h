/* From a model's z to classes, probabilities and neighbours. */
#pragma once

#include "model/model.h"

/* Keeps z of the labelled rows, in their order. */
bool model_set_neighbours(Model *model, const Rows *rows, GError **error);

/* The neighbours as rows. */
Rows model_neighbours(const Model *model);

/* After a change to the neighbours of a model whose vote is weighted. */
bool model_prepare_vote(Model *model, GError **error);

/* Refuses a metric that has no labelled rows. */
bool model_can_predict(const Model *model, GError **error);

/* The rest is for MODEL_METRIC and MODEL_LOGISTIC. */

bool model_classify(const Model *model, const double *z, size_t count, uint32_t *classes,
                    GError **error);

/* Gives each row's votes. Those of a logistic model are its classes' sigmoids, over their sum. */
bool model_poll(const Model *model, const double *z, size_t count, TakeVotes *take, void *context,
                GError **error);

/* Refuses a model that has no classes, or whose votes were not calibrated. */
bool model_has_probabilities(const Model *model, GError **error);

/* Writes a count × class_count array. */
bool model_probabilities(const Model *model, const double *z, size_t count, double *probabilities,
                         GError **error);

/* Refuses a model that cannot name k training rows. */
bool model_has_neighbours(const Model *model, size_t k, GError **error);

/* Writes a count × k array, nearest first. An index is a place among the model's neighbours. */
bool model_nearest(const Model *model, const double *z, size_t count, size_t k,
                   psdlab_neighbour *nearest, GError **error);
