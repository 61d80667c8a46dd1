#include "common/files.h"

#include <errno.h>
#include <gio/gio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *folder_absolute(const char *folder) {
    g_autofree char *real = realpath(folder, NULL);
    return g_canonicalize_filename(real ? real : folder, NULL);
}

char *path_absolute(const char *path) {
    g_autofree char *given = g_path_get_dirname(path), *folder = folder_absolute(given);
    g_autofree char *name = g_path_get_basename(path);
    return g_build_filename(folder, name, NULL);
}

bool folder_make(const char *folder, GError **error) {
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           fail_work(error, "cannot create the folder %s: %s", folder, g_strerror(errno));
}

static bool make_folder_of(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    return folder_make(folder, error);
}

bool file_copy(const char *from, const char *to, GError **error) {
    /* The default VFS would start threads and ask the desktop's services. */
    g_autoptr(GFile) source = g_vfs_get_file_for_path(g_vfs_get_local(), from);
    g_autoptr(GFile) target = g_vfs_get_file_for_path(g_vfs_get_local(), to);
    return make_folder_of(to, error) &&
           g_file_copy(source, target, G_FILE_COPY_NONE, NULL, NULL, NULL, error);
}

bool file_write_bytes(const char *path, const void *content, size_t size, GError **error) {
    g_autoptr(GError) cause = NULL;
    return make_folder_of(path, error) &&
           (g_file_set_contents(path, content, (gssize)size, &cause) ||
            fail_work(error, "cannot write %s: %s", path, cause->message));
}

bool file_write(const char *path, const char *text, GError **error) {
    return file_write_bytes(path, text, strlen(text), error);
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

void paths_sort(GPtrArray *paths) {
    g_ptr_array_sort(paths, compare_names);
}

GPtrArray *folder_entries(const char *folder) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    paths_sort(paths);
    return paths;
}

bool paths_are_same(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}
