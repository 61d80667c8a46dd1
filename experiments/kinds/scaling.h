/* x ← (x − shift) · factor for each column, with the column's mean for a missing x. */
#pragma once

#include <glib.h>

/* standard: mean 0 and standard deviation 1. rms: root mean square 1, without centring. */
#define SCALING_WORDS "standard|rms|none"

typedef struct {
    size_t dim;
    double *mean, *shift, *factor;
} Scaling;

/* A column with nothing to scale by gets the factor 0, whatever later rows hold. */
Scaling scaling_learn(const double *features, size_t rows, size_t dim, const char *word);
void scaling_apply(const Scaling *scaling, double *features, size_t rows);

void scaling_clear(Scaling *scaling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scaling, scaling_clear)

void centre_rows(double *features, size_t rows, size_t dim);
