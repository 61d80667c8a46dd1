#include "data/catalogue/originals.h"

#include "common/files.h"
#include "data/catalogue/spectra.h"
#include "data/catalogue/unpack.h"

#include <archive_entry.h>
#include <string.h>

/* A limit on the depth also ends a loop of links. */
enum { MOST_FOLDER_DEPTH = 4 };

static void original_free(void *pointer) {
    Original *original = pointer;
    g_free(original->name);
    g_bytes_unref(original->bytes);
    g_free(original);
}

GPtrArray *originals_new(void) {
    return g_ptr_array_new_with_free_func(original_free);
}

void originals_add(GPtrArray *originals, const char *name, GBytes *bytes) {
    Original original = {g_strdup(name), g_bytes_ref(bytes)};
    g_ptr_array_add(originals, g_memdup2(&original, sizeof original));
}

/* The file's name as it would be once decompressed. */
static char *plain_name(const char *path) {
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot && g_strv_contains((const char *[]){".gz", ".Z", ".bz2", NULL}, dot))
        *dot = '\0';
    return name;
}

static bool same_plain_name(const char *first, const char *second) {
    g_autofree char *a = plain_name(first), *b = plain_name(second);
    return g_str_equal(a, b);
}

static bool is_wanted(const CatalogueEntry *part, const char *path) {
    if (part->layout == LAYOUT_SPECTRA)
        return spectrum_class(part, path) != NULL;
    for (char **original = part->originals; *original; original++)
        if (same_plain_name(*original, path))
            return true;
    return false;
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(Original *const *)a)->name, (*(Original *const *)b)->name);
}

/* A file beside its compressed self is no conflict, but one in another folder may differ. */
static bool add_named(GPtrArray *chosen, const GPtrArray *found, const char *wanted,
                      const char *place, GError **error) {
    const Original *first = NULL;
    for (guint i = 0; i < found->len; i++) {
        const Original *file = found->pdata[i];
        if (!same_plain_name(wanted, file->name))
            continue;
        if (first && !g_str_has_prefix(file->name, first->name))
            return fail_input(error, "%s: cannot choose between %s and %s", place, first->name,
                              file->name);
        first = first ? first : file;
    }
    g_autofree char *name = g_path_get_basename(wanted);
    if (!first)
        return fail_input(error, "%s: there is no %s in it", place, name);
    originals_add(chosen, first->name, first->bytes);
    return true;
}

static GPtrArray *put_in_order(const CatalogueEntry *part, GPtrArray *found, const char *place,
                               GError **error) {
    g_ptr_array_sort(found, compare_names);
    if (part->layout == LAYOUT_SPECTRA)
        return spectra_check_files(part, found, place, error) ? g_ptr_array_ref(found) : NULL;
    g_autoptr(GPtrArray) chosen = originals_new();
    for (char **wanted = part->originals; *wanted; wanted++)
        if (!add_named(chosen, found, *wanted, place, error))
            return NULL;
    return g_steal_pointer(&chosen);
}

static bool add_member(GPtrArray *found, Archive *archive, const char *name, size_t *room,
                       GError **error) {
    g_autoptr(GString) content = g_string_new(NULL);
    char block[1 << 16];
    for (la_ssize_t size; (size = archive_read_data(archive, block, sizeof block));) {
        if (size < 0)
            return unpack_fail(archive, name, error);
        if ((size_t)size > *room)
            return fail_input(error, "%s: this is too large to take from an archive", name);
        *room -= (size_t)size;
        g_string_append_len(content, block, size);
    }
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_steal_pointer(&content));
    originals_add(found, name, bytes);
    return true;
}

/* A warning about a header concerns the spelling of its name, which may not be a wanted one. */
static bool has_header(int status) {
    return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}

GPtrArray *originals_in_archive(const CatalogueEntry *part, const char *name, GBytes *bytes,
                                GError **error) {
    g_autoptr(Archive) archive = unpack_archive(bytes);
    if (!archive) {
        fail_input(error, "%s: this is not a zip or tar archive", name);
        return NULL;
    }
    g_autoptr(GPtrArray) found = originals_new();
    size_t room = originals_most_bytes(part);
    struct archive_entry *entry = NULL;
    int status = ARCHIVE_OK;
    while (has_header(status = archive_read_next_header(archive, &entry))) {
        g_autofree char *path = g_build_filename(name, archive_entry_pathname(entry), NULL);
        if (archive_entry_filetype(entry) == AE_IFREG && is_wanted(part, path) &&
            !add_member(found, archive, path, &room, error))
            return NULL;
    }
    return status == ARCHIVE_EOF || unpack_fail(archive, name, error)
               ? put_in_order(part, found, name, error)
               : NULL;
}

/* Mapping spares the reading of a large file whose first rows are all that is wanted. */
static bool add_file(GPtrArray *found, const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &cause);
    if (!file)
        return fail_input(error, "%s", cause->message);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    originals_add(found, path, bytes);
    return true;
}

static bool add_folder(GPtrArray *found, const CatalogueEntry *part, const char *folder, int depth,
                       GError **error) {
    g_autoptr(GPtrArray) paths = folder_entries(folder);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            if (is_wanted(part, path) && !add_file(found, path, error))
                return false;
        } else if (depth && !add_folder(found, part, path, depth - 1, error)) {
            return false;
        }
    }
    return true;
}

static GPtrArray *originals_in_folder(const CatalogueEntry *part, const char *folder, int depth,
                                      GError **error) {
    g_autoptr(GPtrArray) found = originals_new();
    return add_folder(found, part, folder, depth, error) ? put_in_order(part, found, folder, error)
                                                         : NULL;
}

static bool is_named_by(const CatalogueEntry *set, const char *path) {
    for (guint i = 0; i < set->parts->len; i++) {
        const CatalogueEntry *part = set->parts->pdata[i];
        if (part->layout != LAYOUT_SPECTRA && is_wanted(part, path))
            return true;
    }
    return false;
}

GPtrArray *originals_at(const CatalogueEntry *set, const CatalogueEntry *part, const char *path,
                        GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return originals_in_folder(part, path, MOST_FOLDER_DEPTH, error);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fail_input(error, "%s: no such file or folder", path);
        return NULL;
    }
    g_autoptr(GPtrArray) given = originals_new();
    if (!add_file(given, path, error))
        return NULL;
    GBytes *bytes = ((Original *)given->pdata[0])->bytes;
    g_autoptr(Archive) archive = unpack_archive(bytes);
    /* A set that is one file needs no name to tell its files apart. */
    if (!archive && set == part && g_strv_length(part->originals) == 1)
        return g_steal_pointer(&given);
    if (archive || !is_named_by(set, path))
        return originals_in_archive(part, path, bytes, error);
    g_autofree char *folder = g_path_get_dirname(path);
    return originals_in_folder(part, folder, 0, error);
}
