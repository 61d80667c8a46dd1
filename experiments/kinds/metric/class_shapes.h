/* A picture of an embedding: its two principal coordinates, as a shape "class: NAME" for each
 * class. */
#pragma once

#include "kinds/folds.h"

void add_class_shapes(Outcome *outcome, const Trial *trial, const double *embedded,
                      const uint32_t *classes, size_t rows, size_t rank);
