#include "data/reader.h"

#include "data/libsvm.h"
#include "data/table.h"

/* ARFF would otherwise pass for a table under a long title, and lose its declared types. */
static bool is_arff(Lines *lines) {
    lines_rewind(lines);
    for (char *line; (line = lines_next(lines));)
        if (*g_strchug(line) && *line != '%')
            return !g_ascii_strncasecmp(line, "@relation", sizeof "@relation" - 1);
    return false;
}

static bool read_any_format(Lines *lines, const ReadOptions *options, Dataset *dataset,
                            GError **error) {
    if (is_arff(lines))
        return fail_input(error, "%s: ARFF is not supported; save the data as CSV", lines->name);
    if (!lines_check(lines, error))
        return false;
    if (libsvm_recognise(lines))
        return libsvm_read(lines, options, dataset, error);
    return lines_check(lines, error) && table_read(lines, options, dataset, error);
}

Dataset *read_data_file(const char *path, const char *name, const ReadOptions *options,
                        GError **error) {
    g_autoptr(Lines) lines = lines_open(path, name, error);
    g_autoptr(Dataset) dataset = dataset_new();
    if (!lines || !read_any_format(lines, options, dataset, error))
        return NULL;
    return g_steal_pointer(&dataset);
}
