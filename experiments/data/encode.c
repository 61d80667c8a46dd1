#include "data/encode.h"

#include "data/growth.h"
#include "data/input_limits.h"

#include <math.h>
#include <string.h>

void drop_unlabelled_rows(Cells *cells, size_t label) {
    size_t kept = 0;
    for (size_t row = 0; row < cells->rows; row++) {
        if (isnan(*cell_at(cells, row, label)))
            continue;
        if (kept < row)
            memcpy(cell_at(cells, kept, 0), cell_at(cells, row, 0), cells->width * sizeof(double));
        kept++;
    }
    cells->rows = kept;
}

/* Returns how many of the values that it used were missing. */
static size_t encode_row(const Schema *schema, const size_t *source, const double *row,
                         double *features) {
    size_t missing = 0;
    for (size_t j = 0; j < schema->width; j++) {
        const Column *column = &schema->columns[j];
        if (column->role != COLUMN_NUMBER && column->role != COLUMN_CATEGORY)
            continue;
        double value = row[source ? source[j] : j];
        if (column->role == COLUMN_NUMBER)
            *features++ = value;
        else
            for (guint level = 0; level < column->categories->len; level++)
                *features++ = isnan(value) ? value : value == level;
        missing += isnan(value) != 0;
    }
    return missing;
}

bool encode_features(Cells *cells, const Schema *schema, const size_t *source, Dataset *dataset,
                     size_t *missing, GError **error) {
    size_t dim = schema_features(schema), width = cells->width;
    if (dim > MAX_COLUMNS)
        return fail_input(error, "%s: its categories make %zu columns, over the limit of %d",
                          cells->name, dim, MAX_COLUMNS);
    size_t rows = cells->rows;
    if (!array_resize(&cells->values, rows, MAX(dim, width) * sizeof(double), cells->name, error))
        return false;
    g_autofree double *copy = g_new(double, width);
    for (size_t i = 0; i < rows; i++) {
        /* In the order that overwrites no row before its turn. */
        size_t row = dim > width ? rows - 1 - i : i;
        memcpy(copy, cell_at(cells, row, 0), width * sizeof *copy);
        *missing += encode_row(schema, source, copy, cells->values + row * dim);
    }
    dataset->rows = rows;
    dataset->dim = dim;
    dataset->features = g_realloc_n(g_steal_pointer(&cells->values), rows, dim * sizeof(double));
    return true;
}
