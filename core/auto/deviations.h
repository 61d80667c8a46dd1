/* Reads dense and sparse rows alike, as their deviations from each column's median. A column that
 * is mostly 0 has the median 0, so sparse rows stay sparse. */
#pragma once

#include "base/dense.h"

typedef struct {
    const psdlab_samples *rows;
    size_t dim;        /* of the columns that are read */
    uint32_t *sources; /* of each in the rows */
    uint32_t *places;  /* the reverse; UINT32_MAX for a column that is not read */
    double *medians;
    uint32_t *filled; /* the columns whose median need not be 0 */
    size_t filled_count;
    double *dense_row; /* scratch, 0 between calls */

    size_t first, end; /* the places that a dense row is read at */

    /* The row that was last read: the deviations that are not 0. */
    uint32_t *columns;
    double *values;
} psd_deviations;

/* Looks at the rows in `picks`, whose order must be random. */
psdlab_status psd_take_deviations(psd_deviations *reader, psd_arena *arena,
                                  const psdlab_samples *rows, const uint32_t *picks, size_t count);

/* A reader of some of a dense row's columns, which can work beside readers of the others. */
psd_deviations psd_some_deviations(const psd_deviations *reader, size_t first, size_t count);

/* Returns how many columns and values it wrote. */
size_t psd_read_deviations(const psd_deviations *reader, size_t row);
