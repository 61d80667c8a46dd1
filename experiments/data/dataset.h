/* A data set in memory: numeric features and a label for each row. */
#pragma once

#include "preprocess/rows.h"
#include "preprocess/schema.h"

#include <stdint.h>

/* LABEL_EITHER leaves it to the reader, which goes by the label's name and values. */
typedef enum { LABEL_CLASS, LABEL_NUMBER, LABEL_EITHER } LabelType;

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

    uint32_t *groups; /* from 0, in order of first appearance; NULL if each row is its own */
    bool has_groups;  /* also where only the columns were read, and `groups` is NULL */

    bool labels_apart;     /* they are from a second file, and the schema's last column */
    bool task_is_guessed;  /* only the count of their values says if they are classes or targets */
    GArray *left_out_rows; /* size_t: the file's blank or unlabelled rows, rising from 0 */
    size_t train_rows;     /* if the set has its own split, these first rows train; otherwise 0 */
    Schema schema;         /* how the file's columns became the features */
    GPtrArray *notes;      /* char *: one line for each thing that the reader decided */
} Dataset;

/* Without rows. */
Dataset *dataset_new(void);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

/* A view of its features and labels. */
Rows dataset_rows(const Dataset *dataset);

/* The row's place among the file's rows, with those that were left out. Both count from 0. */
size_t dataset_file_row(const Dataset *dataset, size_t row);

/* Writes the notes to standard error. */
void dataset_print_notes(const Dataset *dataset);

/* Adds a line to `notes`. */
void dataset_note(Dataset *dataset, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends the rows of `test`, which has the same storage, width and type of label, and makes them
 * the test part. Classes are matched by name, and groups must be the classes. */
void dataset_append_test_part(Dataset *dataset, const Dataset *test);
