#include "data/reader.h"

#include "common/text.h"

#include <zlib.h>

static bool add_row(Dataset *dataset, GArray *features, GArray *classes, char **fields) {
    if (g_strv_length(fields) != dataset->dim + 1)
        return false;
    for (size_t j = 0; j < dataset->dim; j++) {
        double value = 0;
        if (!number_parse(fields[j], &value))
            return false;
        g_array_append_val(features, value);
    }
    guint class = 0;
    const char *label = fields[dataset->dim];
    if (!g_ptr_array_find_with_equal_func(dataset->class_names, label, g_str_equal, &class)) {
        class = dataset->class_names->len;
        g_ptr_array_add(dataset->class_names, g_strdup(label));
    }
    g_array_append_val(classes, class);
    dataset->rows++;
    return true;
}

Dataset *read_data_file(const char *path, const ReadOptions *options, GError **error) {
    enum { LONGEST_LINE = 1 << 20 };
    if (options->label || options->ignore || options->label_type != LABEL_CLASS) {
        fail_input(error, "%s: the label must be a class in the last column", path);
        return NULL;
    }
    gzFile file = gzopen(path, "rb");
    g_autofree char *line = g_malloc(LONGEST_LINE);
    g_autoptr(Dataset) dataset = dataset_new();
    GArray *features = g_array_new(false, false, sizeof(double));
    GArray *classes = g_array_new(false, false, sizeof(uint32_t));
    size_t number = 0;
    bool valid = true;
    while (valid && gzgets(file, line, LONGEST_LINE)) {
        g_auto(GStrv) fields = g_strsplit(g_strstrip(line), ",", -1);
        if (++number == 1)
            dataset->dim = g_strv_length(fields) - 1;
        valid = add_row(dataset, features, classes, fields) || number == 1;
    }
    dataset->features = (double *)g_array_free(features, false);
    dataset->classes = (uint32_t *)g_array_free(classes, false);
    if (gzclose(file) == Z_OK && valid && dataset->rows)
        return g_steal_pointer(&dataset);
    fail_input(error, "%s:%zu: expected numbers and a label, with commas between", path, number);
    return NULL;
}
