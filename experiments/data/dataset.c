#include "data/dataset.h"

#include <stdio.h>
#include <string.h>

Dataset *dataset_new(void) {
    Dataset *dataset = g_new0(Dataset, 1);
    dataset->class_names = g_ptr_array_new_with_free_func(g_free);
    dataset->notes = g_ptr_array_new_with_free_func(g_free);
    dataset->left_out_rows = g_array_new(false, false, sizeof(size_t));
    return dataset;
}

void dataset_free(Dataset *dataset) {
    if (!dataset)
        return;
    g_free(dataset->features);
    g_free(dataset->row_starts);
    g_free(dataset->columns);
    g_free(dataset->entries);
    g_free(dataset->classes);
    g_free(dataset->targets);
    g_free(dataset->groups);
    g_clear_pointer(&dataset->class_names, g_ptr_array_unref);
    g_clear_pointer(&dataset->notes, g_ptr_array_unref);
    g_clear_pointer(&dataset->left_out_rows, g_array_unref);
    schema_clear(&dataset->schema);
    g_free(dataset);
}

Rows dataset_rows(const Dataset *dataset) {
    return (Rows){.count = dataset->rows,
                  .dim = dataset->dim,
                  .stored = dataset->rows,
                  .values = dataset->features ?: dataset->entries,
                  .row_starts = dataset->features ? NULL : dataset->row_starts,
                  .columns = dataset->columns,
                  .classes = dataset->classes,
                  .class_count = dataset->classes ? dataset->class_names->len : 0,
                  .targets = dataset->targets,
                  .groups = dataset->groups};
}

size_t dataset_file_row(const Dataset *dataset, size_t row) {
    /* A search for how many were left out above it. Above the i-th of them, i rows were. */
    size_t low = 0, high = dataset->left_out_rows->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (g_array_index(dataset->left_out_rows, size_t, middle) - middle <= row)
            low = middle + 1;
        else
            high = middle;
    }
    return row + low;
}

void dataset_note(Dataset *dataset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(dataset->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void dataset_print_notes(const Dataset *dataset) {
    for (guint i = 0; i < dataset->notes->len; i++)
        fprintf(stderr, "%s\n", (char *)dataset->notes->pdata[i]);
}

static void *extended(void *array, size_t count, const void *more, size_t added, size_t size) {
    if (!added)
        return array;
    char *longer = g_realloc_n(array, count + added, size);
    memcpy(longer + count * size, more, added * size);
    return longer;
}

#define EXTEND(array, count, more, added)                                                          \
    ((array) = extended(array, count, more, added, sizeof *(array)))

static void append_sparse_rows(Dataset *dataset, const Dataset *test) {
    size_t stored = dataset->row_starts[dataset->rows], added = test->row_starts[test->rows];
    EXTEND(dataset->columns, stored, test->columns, added);
    EXTEND(dataset->entries, stored, test->entries, added);
    EXTEND(dataset->row_starts, dataset->rows + 1, test->row_starts + 1, test->rows);
    for (size_t row = 1; row <= test->rows; row++)
        dataset->row_starts[dataset->rows + row] += stored;
}

static void append_classes(Dataset *dataset, const Dataset *test) {
    g_autofree guint *renumbered = g_new(guint, test->class_names->len);
    for (guint i = 0; i < test->class_names->len; i++) {
        const char *name = test->class_names->pdata[i];
        if (g_ptr_array_find_with_equal_func(dataset->class_names, name, g_str_equal,
                                             &renumbered[i]))
            continue;
        renumbered[i] = dataset->class_names->len;
        g_ptr_array_add(dataset->class_names, g_strdup(name));
    }
    dataset->classes = g_renew(uint32_t, dataset->classes, dataset->rows + test->rows);
    for (size_t row = 0; row < test->rows; row++)
        dataset->classes[dataset->rows + row] = renumbered[test->classes[row]];
}

void dataset_append_test_part(Dataset *dataset, const Dataset *test) {
    if (dataset->features)
        EXTEND(dataset->features, dataset->rows * dataset->dim, test->features,
               test->rows * test->dim);
    else
        append_sparse_rows(dataset, test);
    if (dataset->classes)
        append_classes(dataset, test);
    else if (dataset->targets)
        EXTEND(dataset->targets, dataset->rows, test->targets, test->rows);
    if (dataset->groups) {
        g_free(dataset->groups);
        dataset->groups =
            g_memdup2(dataset->classes, (dataset->rows + test->rows) * sizeof(uint32_t));
    }
    size_t file_rows = dataset->rows + dataset->left_out_rows->len;
    for (guint i = 0; i < test->left_out_rows->len; i++) {
        size_t row = file_rows + g_array_index(test->left_out_rows, size_t, i);
        g_array_append_val(dataset->left_out_rows, row);
    }
    for (guint i = 0; i < test->notes->len; i++)
        dataset_note(dataset, "test part: %s", (const char *)test->notes->pdata[i]);
    dataset->train_rows = dataset->rows;
    dataset->rows += test->rows;
}
