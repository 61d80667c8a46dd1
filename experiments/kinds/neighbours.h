/* Scoring an embedding by its nearest neighbours. */
#pragma once

#include "kinds/folds.h"

/* Adds to `mistakes` the test rows that the k nearest training rows misclassify. */
bool count_mistakes(double *mistakes, Part train, Part test, size_t dim, size_t k, GError **error);
