/* The keys that `fit` and `compare` give a method on a user's data. The papers' defaults, such as
 * 80 pairs for two classes, are there to reproduce the papers and not to do well. */
#pragma once

#include "data/dataset.h"
#include "methods/method.h"

/* Appends a [constraints] section. */
void append_own_constraints(GString *config, const Dataset *dataset);

/* Appends a [method NAME] section; with a rank of 0, it picks one that is quick to learn. */
void append_own_method(GString *config, const Method *method, const Dataset *dataset, size_t rank);
