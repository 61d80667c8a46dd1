/* The keys that `fit` and `compare` give a method, so that it is quick on a user's large data. */
#pragma once

#include "data/dataset.h"
#include "methods/method.h"

/* Appends a [method NAME] section; with a rank of 0, it picks one that is quick to learn. */
void append_own_method(GString *config, const Method *method, const Dataset *dataset, size_t rank);
