#include "base/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* A link stays, and the file that it leads to is replaced. */
static char *target_of(const char *path) {
    char *target = realpath(path, NULL);
    return target ? target : g_strdup(path);
}

static bool is_standard_output(const char *path) {
    return g_str_equal(path, "/dev/stdout");
}

static bool is_stream(const char *path) {
    struct stat status;
    return is_standard_output(path) ||
           (!stat(path, &status) && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode)));
}

bool output_check(const char *path, GError **error) {
    if (is_stream(path))
        return is_standard_output(path) || !access(path, W_OK) ||
               fail_input(error, "cannot write %s: %s", path, g_strerror(errno));
    struct stat status;
    bool exists = !stat(path, &status);
    if (!*path || g_str_equal(path, "-") || (exists && !S_ISREG(status.st_mode)))
        return fail_input(error, "cannot write '%s': the output must be an ordinary file", path);
    g_autofree char *target = target_of(path), *folder = g_path_get_dirname(target);
    return (!access(folder, W_OK | X_OK) && (!exists || !access(path, W_OK))) ||
           fail_input(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool write_stream(const char *path, void (*write)(const void *content, FILE *file),
                         const void *content, GError **error) {
    FILE *file = is_standard_output(path) ? fdopen(dup(STDOUT_FILENO), "wb") : fopen(path, "wbe");
    if (!file)
        return fail_work(error, "cannot write %s: %s", path, g_strerror(errno));
    write(content, file);
    bool written = !fflush(file) && !ferror(file);
    bool closed = !fclose(file);
    return (written && closed) || fail_work(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool output_write(const char *path, void (*write)(const void *content, FILE *file),
                  const void *content, GError **error) {
    if (is_stream(path))
        return write_stream(path, write, content, error);
    g_autofree char *target = target_of(path), *draft = g_strconcat(target, ".XXXXXX", NULL);
    struct stat old;
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC,
                                    stat(target, &old) ? 0666 : (int)(old.st_mode & 0777));
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file)
        return fail_work(error, "cannot write %s: %s", path, g_strerror(errno));
    write(content, file);
    bool written = !fflush(file) && !ferror(file) && !fsync(descriptor);
    if (!fclose(file) && written && !rename(draft, target))
        return true;
    fail_work(error, "cannot write %s: %s", path, g_strerror(errno));
    unlink(draft);
    return false;
}

bool output_check_kind(const char *path, const char *opening, const char *kind, GError **error) {
    struct stat status;
    if (is_stream(path) || stat(path, &status) || status.st_size == 0)
        return true;
    char start[256] = "";
    gzFile file = gzopen(path, "rbe");
    bool matches = file && gzread(file, start, sizeof start - 1) > 0 &&
                   g_regex_match_simple(opening, start, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
    if (file)
        gzclose(file);
    return matches || fail_input(error,
                                 "%s is not %s, and is left as it is; remove it, or choose "
                                 "another name",
                                 path, kind);
}
