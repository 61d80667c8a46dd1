#include "data/table/encode.h"

#include "base/limits.h"

#include <math.h>
#include <string.h>

/* Neighbouring columns of plain numbers, or one column that has words, gaps or categories. */
typedef struct {
    size_t column, features;
    const Column *described;
    enum { PLAIN, ENCODED, INDICATOR } kind;
} Run;

static GArray *runs_of(const Encoding *encoding, const Cells *cells) {
    const Schema *schema = encoding->schema;
    GArray *runs = g_array_new(false, false, sizeof(Run));
    for (size_t j = 0; j < schema->width; j++) {
        Run run = {encoding->source ? encoding->source[j] : j, column_features(&schema->columns[j]),
                   &schema->columns[j], PLAIN};
        if (!run.features)
            continue;
        if (schema->columns[j].role == COLUMN_CATEGORY)
            run.kind = run.features == 1 && !schema->fills_indicators ? INDICATOR : ENCODED;
        else if (plain_numbers(cells, run.column) < cells->rows)
            run.kind = ENCODED;
        Run *last = runs->len ? &g_array_index(runs, Run, runs->len - 1) : NULL;
        if (last && !last->kind && !run.kind && last->column + last->features == run.column)
            last->features++;
        else
            g_array_append_val(runs, run);
    }
    return runs;
}

/* Returns how many values are missing. */
static size_t encode_row(const Schema *schema, const GArray *runs, const Cells *cells, size_t row,
                         double *features) {
    size_t missing = 0;
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        double value = cell_value(cells, row, run->column);
        missing += isnan(value) && run->kind != INDICATOR;
        if (run->kind == PLAIN)
            memmove(features, cell_at(cells, row, run->column), run->features * sizeof value);
        else
            encode_value(schema, run->described, value, features);
        features += run->features;
    }
    return missing;
}

static bool is_kept(const Encoding *encoding, const Cells *cells, size_t row) {
    if (encoding->kept == KEEP_ALL ||
        (cells->label != NO_COLUMN && !isnan(cell_value(cells, row, cells->label))))
        return true;
    for (size_t j = 0; encoding->kept == KEEP_NOT_EMPTY && j < cells->width; j++)
        if (cells->row_starts ||
            (column_features(&encoding->schema->columns[j]) && !isnan(cell_value(cells, row, j))))
            return true;
    return false;
}

/* Columns that were matched by name may come in another order. */
static void insert_entry(Entries *entries, size_t first, size_t at, uint32_t index, double value) {
    for (; at > first && entries->indices[at - 1] > index; at--) {
        entries->indices[at] = entries->indices[at - 1];
        entries->values[at] = entries->values[at - 1];
    }
    entries->indices[at] = index;
    entries->values[at] = value;
}

static bool encode_sparse(Encoding *encoding, Cells *cells, const bool *kept, Dataset *dataset,
                          GError **error) {
    const Schema *schema = encoding->schema;
    g_autofree size_t *feature_of = g_new0(size_t, encoding->file_width); /* from 1 */
    for (size_t j = 0, features = 0; feature_of && j < schema->width; j++)
        if (schema->columns[j].role == COLUMN_NUMBER)
            feature_of[encoding->source ? encoding->source[j] : j] = ++features;
    Entries *entries = &cells->entries;
    size_t count = 0, base = schema->width ? 1 : schema->index_base;
    for (size_t row = 0, at = 0, rows = 0; row < cells->rows; row++) {
        size_t first = count, end = cells->row_starts[row + 1];
        for (at = kept[row] ? at : end; at < end; at++) {
            size_t index = entries->indices[at];
            size_t feature = feature_of ? feature_of[index] - 1 : index - base;
            if (feature < dataset->dim) {
                encoding->missing += isnan(entries->values[at]) != 0;
                insert_entry(entries, first, count++, (uint32_t)feature, entries->values[at]);
            } else if (!feature_of && !index && !schema->has_serial) {
                return fail_input(error, "%s: index 0 occurs, but the model's indices count from 1",
                                  cells->name);
            } else {
                encoding->unknown_indices += !feature_of && index;
            }
        }
        if (kept[row])
            cells->row_starts[++rows] = count;
    }
    dataset->row_starts = g_steal_pointer(&cells->row_starts);
    dataset->columns = g_renew(uint32_t, entries->indices, count);
    dataset->entries = g_renew(double, entries->values, count);
    *entries = (Entries){0};
    return true;
}

static bool encode_dense(Encoding *encoding, Cells *cells, const bool *kept, Dataset *dataset,
                         GError **error) {
    size_t dim = dataset->dim, width = cells->width, rows = dataset->rows;
    if (dim > MAX_COLUMNS)
        return fail_input(error, "%s: its categories make %zu columns, over the limit of %d",
                          cells->name, dim, MAX_COLUMNS);
    g_autoptr(GArray) runs = runs_of(encoding, cells);
    for (size_t row = 0, place = 0; rows < cells->rows && row < cells->rows; row++)
        if (kept[row])
            memmove(cell_at(cells, place++, 0), cell_at(cells, row, 0), width * sizeof(double));
    if (!array_resize(&cells->values, rows, MAX(dim, width) * sizeof(double), cells->name, error))
        return false;
    /* A row is made beside its place, unless it is one run that has only to be moved. */
    g_autofree double *beside = runs->len > 1 ? g_new(double, dim) : NULL;
    for (size_t i = 0; i < rows; i++) {
        /* In the order that overwrites no row before its turn. */
        size_t row = dim > width ? rows - 1 - i : i;
        encoding->missing +=
            encode_row(encoding->schema, runs, cells, row, beside ?: cells->values + row * dim);
        if (beside)
            memcpy(cells->values + row * dim, beside, dim * sizeof *beside);
    }
    dataset->features = g_realloc_n(g_steal_pointer(&cells->values), rows, dim * sizeof(double));
    return true;
}

bool encode_rows(Encoding *encoding, Cells *cells, Dataset *dataset, GError **error) {
    g_autofree bool *kept = NULL;
    bool has_label = cells->label != NO_COLUMN, has_classes = encoding->label_type == LABEL_CLASS;
    if (!array_resize(&kept, cells->rows, sizeof *kept, cells->name, error) ||
        (has_label &&
         !array_resize(has_classes ? (void *)&dataset->classes : &dataset->targets, cells->rows,
                       has_classes ? sizeof(uint32_t) : sizeof(double), cells->name, error)))
        return false;
    for (size_t row = 0; row < cells->rows; row++) {
        double label = has_label ? cell_value(cells, row, cells->label) : NAN;
        if (!(kept[row] = is_kept(encoding, cells, row))) {
            g_array_append_val(dataset->left_out_rows, row);
            continue;
        }
        if (dataset->classes)
            dataset->classes[dataset->rows] = isnan(label) ? NO_CLASS : (uint32_t)label;
        else if (dataset->targets)
            dataset->targets[dataset->rows] = label;
        dataset->rows++;
    }
    dataset->dim = schema_features(encoding->schema);
    return (cells->row_starts ? encode_sparse : encode_dense)(encoding, cells, kept, dataset,
                                                              error);
}

void schema_cover_entries(Schema *schema, const Cells *cells) {
    size_t end = schema->indices + schema->index_base;
    unsigned base = schema->index_base;
    for (size_t i = 0; i < cells->entries.count; i++) {
        end = MAX(end, (size_t)cells->entries.indices[i] + 1);
        base = MIN(base, cells->entries.indices[i]);
    }
    schema->index_base = schema->has_serial ? 1 : base;
    schema->indices = end - schema->index_base;
}

void note_missing_values(Dataset *dataset, size_t missing) {
    if (missing)
        dataset_note(dataset, "%zu value%s missing, and will be filled from the training rows",
                     missing, missing > 1 ? "s are" : " is");
}
