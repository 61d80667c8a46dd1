#pragma once

#include "methods/method.h"

/* `automatic_c` stands in for the words that `c` can be. */
psdlab_sgd_setting read_sgd_setting(const Settings *settings, double automatic_c, size_t rows);

/* The keys of a linear model, beside those of the method. */
extern const Param linear_params[];

/* Writes one vector for a target or two classes, and else one for each class against the rest. Each
 * has a weight for each feature of the samples. */
bool fit_linear_model(const Task *task, Solution *solution, GError **error);

/* How many numbers that takes for each feature, beside the vectors. */
size_t linear_model_numbers(const Settings *settings, size_t vectors);
