#include "data/catalogue/unpack.h"

static Archive *new_reader(void) {
    Archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_compress(archive);
    archive_read_support_filter_bzip2(archive);
    return archive;
}

static bool open_bytes(Archive *archive, GBytes *bytes) {
    return archive_read_open_memory(archive, g_bytes_get_data(bytes, NULL),
                                    g_bytes_get_size(bytes)) == ARCHIVE_OK;
}

Archive *unpack_archive(GBytes *bytes) {
    g_autoptr(Archive) archive = new_reader();
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    return open_bytes(archive, bytes) ? g_steal_pointer(&archive) : NULL;
}

Archive *unpack_file(GBytes *bytes, const char *name, GError **error) {
    if (!g_bytes_get_size(bytes)) {
        fail_input(error, "%s: the file is empty", name);
        return NULL;
    }
    g_autoptr(Archive) archive = new_reader();
    archive_read_support_format_raw(archive);
    struct archive_entry *entry = NULL;
    if (open_bytes(archive, bytes) && archive_read_next_header(archive, &entry) == ARCHIVE_OK)
        return g_steal_pointer(&archive);
    unpack_fail(archive, name, error);
    return NULL;
}

bool unpack_fail(Archive *archive, const char *name, GError **error) {
    const char *text = archive_error_string(archive);
    g_autofree char *cause = g_strchomp(g_strdup(text ? text : "it is damaged or cut short"));
    return fail_input(error, "%s: cannot unpack it: %s", name, cause);
}
