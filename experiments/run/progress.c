#include "run/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 28 };

static double now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

Progress progress_start(size_t total) {
    return (Progress){.total = total,
                      .started = now(),
                      .shown_at = now(),
                      .on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb")};
}

static void clear_bar(const Progress *progress) {
    if (progress->on_terminal)
        fputs("\r\033[K", stderr);
}

static GString *describe(const Progress *progress) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%zu/%zu trials", progress->done, progress->total);
    if (progress->spoilt)
        g_string_append_printf(text, ", %zu diverged or failed", progress->spoilt);
    return text;
}

void progress_show(Progress *progress) {
    if (now() - progress->shown_at < (progress->on_terminal ? 0.1 : 5))
        return;
    progress->shown_at = now();
    g_autoptr(GString) text = describe(progress);
    if (progress->done) {
        double pace = (now() - progress->started) / (double)progress->done;
        long left = (long)(pace * (double)(progress->total - progress->done) + 0.5);
        g_string_append_printf(text, ", ETA %ld:%02ld", left / 60, left % 60);
    }
    if (!progress->on_terminal) {
        fprintf(stderr, "%s\n", text->str);
        return;
    }
    char bar[BAR_WIDTH + 1] = {0};
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < BAR_WIDTH * progress->done / progress->total ? '#' : '.';
    fprintf(stderr, "\r[%s] %s\033[K", bar, text->str);
}

void progress_say(const Progress *progress, const char *line) {
    clear_bar(progress);
    fprintf(stderr, "%s\n", line);
}

void progress_end(const Progress *progress) {
    g_autoptr(GString) text = describe(progress);
    g_string_append_printf(text, " in %.1f s", now() - progress->started);
    progress_say(progress, text->str);
}
