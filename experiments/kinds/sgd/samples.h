/* The rows that SGD draws from: synthetic, or all of a data set's. Sparse ones stay sparse unless
 * scaling or a kernel is asked for. */
#pragma once

#include "kinds/folds.h"

LabelType sgd_label_type(const Settings *problem);
size_t sample_count(const Trial *trial);
bool check_samples(const Trial *trial, GError **error);

/* Adds the arrays that it allocates to `owner`. */
bool make_samples(psdlab_samples *samples, GPtrArray *owner, const Trial *trial, GError **error);
