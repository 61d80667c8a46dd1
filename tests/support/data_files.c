#include "support/data_files.h"

#include "base/text.h"
#include "support/check.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

static char *folder;

static void remove_scratch_folder(void) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
}

const char *scratch_folder(void) {
    if (!folder) {
        folder = g_dir_make_tmp("psdlab-XXXXXX", NULL);
        atexit(remove_scratch_folder);
    }
    return folder;
}

char *scratch_file(const char *name, const void *bytes, size_t size) {
    char *path = g_build_filename(scratch_folder(), name, NULL);
    g_remove(path); /* replacing a file would wait for the disk */
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    return path;
}

GBytes *gzipped(const void *bytes, size_t size) {
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
    size_t room = size + 100, read = 0, written = 0;
    char *packed = g_malloc(room);
    assert_int_equal(g_converter_convert(G_CONVERTER(gzip), bytes, size, packed, room,
                                         G_CONVERTER_INPUT_AT_END, &read, &written, NULL),
                     G_CONVERTER_FINISHED);
    return g_bytes_new_take(packed, written);
}

Dataset *read_bytes(const void *bytes, size_t size, const ReadOptions *options, GError **error) {
    g_autofree char *path = scratch_file("f", bytes, size);
    g_autoptr(DataSource) source = data_source_find(path, NULL, NULL, true, NULL);
    return data_source_read(source, options ? options : &(ReadOptions){0}, error);
}

char *rows_as_text(const Dataset *dataset) {
    GString *text = g_string_new(NULL);
    g_autofree double *features = g_new(double, dataset->dim);
    for (size_t row = 0; row < dataset->rows; row++) {
        g_string_append(text, row ? "; " : "");
        Rows rows = dataset_rows(dataset);
        row_densify(row_at(&rows, row), rows.dim, features);
        for (size_t j = 0; j < dataset->dim; j++)
            g_string_append_printf(text, "%s ", number_exact(features[j]).text);
        if (dataset->classes)
            g_string_append(text, dataset->class_names->pdata[dataset->classes[row]]);
        else
            g_string_append(text, number_exact(dataset->targets[row]).text);
    }
    return g_string_free(text, false);
}

void check_reads(const char *text, const ReadOptions *options, const char *rows, const char *note) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Dataset) dataset = read_bytes(text, strlen(text), options, &error);
    g_autofree char *read = dataset ? rows_as_text(dataset) : g_strdup(error->message);
    g_autoptr(GString) notes = g_string_new(NULL);
    for (guint i = 0; dataset && i < dataset->notes->len; i++)
        g_string_append_printf(notes, "%s\n", (char *)dataset->notes->pdata[i]);
    if (strcmp(read, rows) != 0 || (note ? !strstr(notes->str, note) : notes->len > 0))
        fail_msg("%.400s\nwas read as\n%.400s\n%s", text, read, notes->str);
}

void check_refuses(const char *text, const ReadOptions *options, const char *message) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Dataset) dataset = read_bytes(text, strlen(text), options, &error);
    g_autofree char *outcome = dataset ? rows_as_text(dataset) : g_strdup(error->message);
    if (dataset || error->code != ERROR_INPUT || !strstr(outcome, message))
        fail_msg("%.400s\ngave\n%.400s\nand not\n%s", text, outcome, message);
}
