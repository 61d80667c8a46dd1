/* A data set in memory: numeric features and a label for each row. */
#pragma once

#include "common/error.h"

#include <stdint.h>

typedef enum { LABEL_CLASS, LABEL_NUMBER } LabelType;

typedef struct {
    size_t rows, dim;
    /* Dense: a row's `dim` features are contiguous, and NaN marks a missing one. NULL if sparse. */
    double *features;
    /* Sparse: row i has entries row_starts[i] to row_starts[i + 1], by rising column from 0. */
    size_t *row_starts;
    uint32_t *columns;
    double *entries;

    uint32_t *classes;      /* LABEL_CLASS: from 0, in order of first appearance */
    GPtrArray *class_names; /* char * */
    double *targets;        /* LABEL_NUMBER */

    size_t train_rows; /* if the set has its own split, these first rows train; otherwise 0 */
    GPtrArray *notes;  /* char *: one line for each thing that the reader decided */
} Dataset;

void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

/* Writes all `dim` features of one row, from either storage. */
void dataset_copy_row(const Dataset *dataset, size_t row, double *features);
