#include "report/files.h"

#include <errno.h>

bool folder_create(const char *folder, GError **error) {
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           fail_work(error, "cannot create the folder %s: %s", folder, g_strerror(errno));
}

bool file_write(const char *path, const void *content, size_t size, GError **error) {
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, content, (gssize)size, &cause) ||
           fail_work(error, "cannot write %s: %s", path, cause->message);
}
