/* A data set in memory: numeric features and a label for each row. */
#pragma once

#include "data/schema.h"

#include <stdint.h>

/* LABEL_EITHER leaves it to the reader: numbers with many values are targets, the rest classes. */
typedef enum { LABEL_CLASS, LABEL_NUMBER, LABEL_EITHER } LabelType;

/* Where rows without a label are kept, they have this class, or NaN for a target. */
#define NO_CLASS UINT32_MAX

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

    bool labels_apart; /* they are from a second file, and the schema's last column */
    GArray
        *empty_rows; /* size_t: the file's rows, from 0, that were left out as they hold nothing */
    size_t train_rows; /* if the set has its own split, these first rows train; otherwise 0 */
    Schema schema;     /* how the file's columns became the features */
    GPtrArray *notes;  /* char *: one line for each thing that the reader decided */
} Dataset;

/* Without rows. */
Dataset *dataset_new(void);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

/* Writes all `dim` features of one row, from either storage. */
void dataset_copy_row(const Dataset *dataset, size_t row, double *features);

/* Writes the notes to standard error. */
void dataset_print_notes(const Dataset *dataset);

/* Adds a line to `notes`. */
void dataset_note(Dataset *dataset, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends the rows of `test`, which has the same storage, width and type of label, and makes them
 * the test part. Classes are matched by name. */
void dataset_append_test_part(Dataset *dataset, const Dataset *test);
