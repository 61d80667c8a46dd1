/* Keys and metrics as a reader should see them. */
#pragma once

#include "figures/figure_spec.h"
#include "store/cell_labels.h"

/* "Test mean squared error" for test_mse. */
char *label_of_quantity(const char *name);

char *label_of_x_axis(const FigureSpec *spec);
char *label_of_y_axis(const FigureSpec *spec);

/* "λ" for lambda. Most keys stand for themselves. */
const char *label_of_key(const char *key);
