#include "data/encode.h"

#include "data/growth.h"
#include "data/input_limits.h"

#include <math.h>
#include <string.h>

void drop_unlabelled_rows(Cells *cells, size_t label) {
    if (!cells->tallies[label].missing)
        return;
    size_t kept = 0;
    for (size_t row = 0; row < cells->rows; row++) {
        if (isnan(*cell_at(cells, row, label))) {
            for (size_t j = 0; j < cells->width; j++)
                if (column_features(&cells->schema->columns[j]) && isnan(*cell_at(cells, row, j)))
                    cells->tallies[j].missing--;
            continue;
        }
        if (kept < row)
            memcpy(cell_at(cells, kept, 0), cell_at(cells, row, 0), cells->width * sizeof(double));
        kept++;
    }
    cells->rows = kept;
}

/* Neighbouring columns of numbers, or one column of categories. */
typedef struct {
    size_t column, features;
    bool is_category;
} Run;

static GArray *runs_of(const Schema *schema, const size_t *source) {
    GArray *runs = g_array_new(false, false, sizeof(Run));
    for (size_t j = 0; j < schema->width; j++) {
        const Column *column = &schema->columns[j];
        Run run = {source ? source[j] : j, column_features(column),
                   column->role == COLUMN_CATEGORY};
        Run *last = runs->len ? &g_array_index(runs, Run, runs->len - 1) : NULL;
        if (!run.features)
            continue;
        if (last && !last->is_category && !run.is_category &&
            last->column + last->features == run.column)
            last->features++;
        else
            g_array_append_val(runs, run);
    }
    return runs;
}

static void encode_row(const GArray *runs, const double *row, double *features) {
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        double value = row[run->column];
        if (!run->is_category) {
            memcpy(features, row + run->column, run->features * sizeof *row);
        } else if (isnan(value)) {
            for (size_t level = 0; level < run->features; level++)
                features[level] = value;
        } else {
            memset(features, 0, run->features * sizeof *row);
            features[(size_t)value] = 1;
        }
        features += run->features;
    }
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
    for (size_t j = 0; j < schema->width; j++)
        if (column_features(&schema->columns[j]))
            *missing += cells->tallies[source ? source[j] : j].missing;
    g_autoptr(GArray) runs = runs_of(schema, source);
    g_autofree double *copy = g_new(double, width);
    for (size_t i = 0; i < rows; i++) {
        /* In the order that overwrites no row before its turn. */
        size_t row = dim > width ? rows - 1 - i : i;
        memcpy(copy, cell_at(cells, row, 0), width * sizeof *copy);
        encode_row(runs, copy, cells->values + row * dim);
    }
    dataset->rows = rows;
    dataset->dim = dim;
    dataset->features = g_realloc_n(g_steal_pointer(&cells->values), rows, dim * sizeof(double));
    return true;
}
