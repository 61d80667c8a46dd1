#include "figures/drawing/gnuplot.h"

#include "common/files.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

enum { FORMATS = 3 };
static const char *const formats[FORMATS] = {"svg", "png", "pdf"};

static char *path_of(const char *base, const char *extension) {
    return g_strconcat(base, ".", extension, NULL);
}

static bool holds(const char *base, const char *extension, const char *text) {
    g_autofree char *path = path_of(base, extension), *content = NULL;
    return g_file_get_contents(path, &content, NULL, NULL) && g_str_equal(content, text);
}

static bool has_pictures(const char *base) {
    for (int i = 0; i < FORMATS; i++) {
        g_autofree char *path = path_of(base, formats[i]);
        GStatBuf file;
        if (g_stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0)
            return false;
    }
    return true;
}

static bool remove_pictures(const char *base, GError **error) {
    for (int i = 0; i < FORMATS; i++) {
        g_autofree char *path = path_of(base, formats[i]);
        if (g_unlink(path) != 0 && errno != ENOENT)
            return fail_work(error, "cannot replace %s: %s", path, g_strerror(errno));
    }
    return true;
}

static bool write_file(const char *base, const char *extension, const void *content, size_t size,
                       GError **error) {
    g_autofree char *path = path_of(base, extension);
    return file_write_bytes(path, content, size, error);
}

/* The picture comes through a pipe, because gnuplot does not notice when a write fails. */
static GSubprocess *start(const char *folder, const char *stem, const char *format,
                          GError **error) {
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", true);
    g_subprocess_launcher_setenv(launcher, "GNUTERM", "unknown", true);
    g_autofree char *choice = g_strdup_printf("piped = '%s'", format);
    g_autofree char *script = g_strdup_printf("./%s.gp", stem);
    g_autoptr(GError) cause = NULL;
    GSubprocess *process =
        g_subprocess_launcher_spawn(launcher, &cause, "gnuplot", "-d", "-e", choice, script, NULL);
    if (!process)
        fail_work(error, "cannot start gnuplot, which draws the figures; is it installed? %s",
                  cause->message);
    return process;
}

static bool finish(GSubprocess *process, const char *base, const char *format, GError **error) {
    g_autoptr(GBytes) picture = NULL, messages = NULL;
    g_autoptr(GError) cause = NULL;
    if (g_subprocess_communicate(process, NULL, NULL, &picture, &messages, &cause) &&
        g_subprocess_wait_check(process, NULL, &cause) && g_bytes_get_size(picture))
        return write_file(base, format, g_bytes_get_data(picture, NULL), g_bytes_get_size(picture),
                          error);
    size_t size = messages ? g_bytes_get_size(messages) : 0;
    g_autofree char *said = g_strndup(size ? g_bytes_get_data(messages, NULL) : "", size);
    return fail_work(error, "gnuplot could not draw %s.%s: %s%s%s", base, format,
                     cause ? cause->message : "it wrote nothing", size ? "\n" : "",
                     g_strstrip(said));
}

/* The three formats are drawn at the same time. */
static bool draw_pictures(const char *folder, const char *stem, const char *base, GError **error) {
    GSubprocess *processes[FORMATS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < FORMATS; i++) {
        processes[i] = start(folder, stem, formats[i], error);
        ok = processes[i] != NULL;
    }
    for (int i = 0; i < FORMATS && processes[i]; i++) {
        ok = finish(processes[i], base, formats[i], ok ? error : NULL) && ok;
        g_object_unref(processes[i]);
    }
    return ok;
}

bool gnuplot_is_current(const char *folder, const char *stem, const char *csv, const char *script) {
    g_autofree char *base = g_build_filename(folder, stem, NULL);
    return has_pictures(base) && holds(base, "csv", csv) && holds(base, "gp", script);
}

bool gnuplot_draw(const char *folder, const char *stem, const char *csv, const char *script,
                  GError **error) {
    g_autofree char *base = g_build_filename(folder, stem, NULL);
    if (!folder_make(folder, error))
        return false;
    /* The old pictures go first, so that they never lie beside new numbers. */
    return remove_pictures(base, error) && write_file(base, "csv", csv, strlen(csv), error) &&
           write_file(base, "gp", script, strlen(script), error) &&
           draw_pictures(folder, stem, base, error);
}
