/* The learner's copy of the rows. It is shuffled and scaled, and has no constant columns. Whether
 * it is sparse depends on the values, not on how the caller stored them. */
#pragma once

#include "auto/floats.h"

typedef struct {
    size_t count, dim;
    uint32_t *picks; /* the caller's row that each row is */
    float *values;
    size_t *row_starts; /* NULL if dense */
    uint32_t *columns;
    uint32_t *classes; /* numbered from 0 as they first appear, so their names play no part */
    size_t class_count;
    uint32_t *groups; /* numbered in the same way; NULL if each row is its own */
    /* Column j is (x − a constant) · scales[j], for the caller's column sources[j]. */
    uint32_t *sources;
    double *scales;
} psd_table;

/* These follow the caller's rows. All but the classes may be NULL. */
typedef struct {
    const uint32_t *classes, *groups;
    const bool *is_wanted; /* the rows to take first, if there are too many to take all */
} psd_labels;

/* Its dim is 0 if every column is constant. */
psdlab_status psd_make_table(psd_table *table, psd_arena *arena, const psdlab_samples *rows,
                             psd_labels labels, psdlab_random *random);

/* Some of a table's rows. */
typedef struct {
    const psd_table *table;
    const uint32_t *rows;
    size_t count;
} psd_subset;

static inline psd_subset psd_some_rows(psd_subset set, size_t first, size_t most) {
    return (psd_subset){set.table, set.rows + first, psd_min(most, set.count - first)};
}

static inline uint32_t psd_class_of(psd_subset set, size_t i) {
    return set.table->classes[set.rows[i]];
}

/* One row's values; `columns` is NULL if they are all there. */
typedef struct {
    const float *values;
    const uint32_t *columns;
    size_t count;
} psd_table_row;

psd_table_row psd_row_of(psd_subset set, size_t i);

/* With X the subset as a dim × count matrix: */
void psd_gather(psd_floats out, psd_subset set);                                /* X */
psdlab_status psd_project(psd_floats out, psd_floats map, psd_subset set);      /* map X */
psdlab_status psd_back_project(psd_floats out, psd_floats mix, psd_subset set); /* mix Xᵀ */
