#include "methods/output_tail.h"

#include "common/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BLOCK = 1 << 16 };

struct OutputTail {
    int pipe[2], file, closing;
    GByteArray *kept;
    GThread *reader;
};

static int take_block(OutputTail *tail) {
    guint8 block[BLOCK];
    ssize_t count = read(tail->pipe[0], block, BLOCK);
    GByteArray *kept = g_byte_array_append(tail->kept, block, (guint)MAX(count, 0));
    if (kept->len > SCRATCH_LOG_SIZE)
        g_byte_array_remove_range(kept, 0, kept->len - SCRATCH_LOG_SIZE);
    (void)!pwrite(tail->file, kept->data, kept->len, 0);
    return (int)MAX(count, 1);
}

/* A child of the command may hold the pipe open, so its end is never waited for. */
static void *keep_reading(void *context) {
    OutputTail *tail = context;
    struct pollfd watched[] = {{tail->pipe[0], POLLIN, 0}, {tail->closing, POLLIN, 0}};
    while (!watched[1].revents)
        if (poll(watched, G_N_ELEMENTS(watched), -1) > 0 && watched[0].revents)
            take_block(tail);
    int waiting = 0;
    ioctl(tail->pipe[0], FIONREAD, &waiting);
    while (waiting > 0)
        waiting -= take_block(tail);
    return NULL;
}

OutputTail *output_tail_open(const char *path, GError **error) {
    OutputTail *tail = g_new(OutputTail, 1);
    *tail = (OutputTail){{-1, -1}, -1, -1, g_byte_array_new(), NULL};
    if ((tail->file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)) < 0 ||
        (tail->closing = eventfd(0, EFD_CLOEXEC)) < 0 || pipe2(tail->pipe, O_CLOEXEC) != 0)
        fail_work(error, "cannot write %s: %s", path, g_strerror(errno));
    else if ((tail->reader = g_thread_try_new("output", keep_reading, tail, error)))
        return tail;
    output_tail_close(tail);
    return NULL;
}

int output_tail_input(const OutputTail *tail) {
    return tail->pipe[1];
}

void output_tail_close(OutputTail *tail) {
    if (tail->reader) {
        eventfd_write(tail->closing, 1);
        g_thread_join(tail->reader);
    }
    int descriptors[] = {tail->pipe[0], tail->pipe[1], tail->file, tail->closing};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    g_byte_array_unref(tail->kept);
    g_free(tail);
}
