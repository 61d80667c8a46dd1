#include "preprocess/rows.h"

#include "base/growth.h"

#include <string.h>

void row_densify(RowView row, size_t dim, double *features) {
    if (!row.columns) {
        memcpy(features, row.values, dim * sizeof *features);
        return;
    }
    memset(features, 0, dim * sizeof *features);
    for (size_t at = 0; at < row.count; at++)
        features[row.columns[at]] = row.values[at];
}

Rows rows_slice(Rows rows, size_t first, size_t count) {
    if (rows.row_starts)
        return (Rows){
            count, rows.dim, count, rows.values, rows.row_starts + first, .columns = rows.columns};
    return (Rows){count, rows.dim, count, .values = rows.values + first * rows.dim};
}

double rows_stored_numbers(const Rows *rows) {
    return rows->row_starts ? 1.5 * (double)rows->row_starts[rows->stored]
                            : (double)rows->stored * (double)rows->dim;
}

Rows *rows_view(const Rows *rows, const char *name) {
    Rows *view = g_memdup2(rows, sizeof *rows);
    view->key = g_strconcat(rows->key ? rows->key : "", name, NULL);
    view->arrays = g_ptr_array_new_with_free_func(g_free);
    return view;
}

void rows_free(Rows *rows) {
    if (!rows)
        return;
    g_free(rows->key);
    g_ptr_array_unref(rows->arrays);
    g_free(rows);
}

void *rows_take(Rows *rows, size_t count, size_t item_size, GError **error) {
    void *array = array_new(count, item_size, error);
    g_ptr_array_add(rows->arrays, array);
    return array;
}

void rows_adopt(Rows *rows, Rows *other) {
    g_ptr_array_extend_and_steal(rows->arrays, other->arrays);
    other->arrays = g_ptr_array_new();
    rows_free(other);
}

Rows *rows_select(const Rows *rows, const uint32_t *order, size_t count, const char *name,
                  GError **error) {
    g_autoptr(Rows) chosen = rows_view(rows, name);
    uint32_t *picks = NULL, *classes = NULL, *groups = NULL;
    double *targets = NULL;
    if (!(picks = rows_take(chosen, count, sizeof *picks, error)) ||
        (rows->classes && !(classes = rows_take(chosen, count, sizeof *classes, error))) ||
        (rows->groups && !(groups = rows_take(chosen, count, sizeof *groups, error))) ||
        (rows->targets && !(targets = rows_take(chosen, count, sizeof *targets, error))))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        picks[i] = rows->picks ? rows->picks[order[i]] : order[i];
        if (rows->classes)
            classes[i] = rows->classes[order[i]];
        if (rows->groups)
            groups[i] = rows->groups[order[i]];
        if (rows->targets)
            targets[i] = rows->targets[order[i]];
    }
    chosen->count = count;
    chosen->picks = picks;
    chosen->classes = classes;
    chosen->targets = targets;
    chosen->groups = groups;
    chosen->pair_count = 0;
    return g_steal_pointer(&chosen);
}

Rows *rows_between(const Rows *rows, size_t first, size_t end, GError **error) {
    g_autofree uint32_t *order = NULL;
    if (!ALLOCATE(order, end - first, error))
        return NULL;
    for (size_t i = first; i < end; i++)
        order[i - first] = (uint32_t)i;
    return rows_select(rows, order, end - first, "", error);
}

Rows *rows_shuffled(const Rows *rows, psdlab_random random, const char *name, GError **error) {
    g_autofree uint32_t *order = NULL;
    if (!ALLOCATE(order, rows->count, error))
        return NULL;
    psdlab_random_order(&random, (uint32_t)rows->count, order);
    return rows_select(rows, order, rows->count, name, error);
}

static size_t value_count(const Rows *rows) {
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        count += row_at(rows, i).count;
    return count;
}

Rows *rows_gathered(const Rows *rows, const double *fill, const char *name, GError **error) {
    g_autoptr(Rows) copy = rows_view(rows, name);
    size_t total = value_count(rows), *starts = NULL;
    double *values = rows_take(copy, total, sizeof *values, error);
    uint32_t *columns = NULL;
    if (!values ||
        (rows->row_starts && (!(starts = rows_take(copy, rows->count + 1, sizeof *starts, error)) ||
                              !(columns = rows_take(copy, total, sizeof *columns, error)))))
        return NULL;
    for (size_t i = 0, to = 0; i < rows->count; i++) {
        RowView row = row_at(rows, i);
        if (row.count)
            memcpy(values + to, row.values, row.count * sizeof *values);
        for (size_t at = 0; fill && at < row.count; at++)
            if (isnan(row.values[at]))
                values[to + at] = fill[row.columns ? row.columns[at] : at];
        if (columns && row.columns) {
            memcpy(columns + to, row.columns, row.count * sizeof *columns);
            starts[i + 1] = to + row.count;
        }
        to += row.count;
    }
    copy->stored = rows->count;
    copy->values = values;
    copy->row_starts = starts;
    copy->columns = columns;
    copy->picks = NULL;
    return g_steal_pointer(&copy);
}
