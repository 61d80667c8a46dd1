#include "run/pool.h"

#include "base/text.h"
#include "common/scratch.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 200, LONG_JOB_MS = 500 };

typedef struct {
    pid_t process; /* 0 if there is none */
    int socket;
    size_t job;
    size_t next, end; /* the jobs that are set aside for it */
    int64_t job_started;
} Worker;

typedef struct {
    PoolClient client;
    size_t job_count, next_job, worker_count;
    Worker *workers;
    GByteArray *reply;
    const char *folder; /* holds each worker's scratch folder; NULL if none could be made */
} Pool;

static volatile sig_atomic_t interrupted;

static void on_signal(int number) {
    interrupted = number;
}

#define INTERRUPTED "interrupted. Finished trials are stored; the same command resumes"

static void exit_at_once(int number) {
    static const char message[] = "psdlab: " INTERRUPTED "\n";
    (void)number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(ERROR_WORK);
}

void stop_at_interrupt(void) {
    signal(SIGINT, exit_at_once);
}

static bool send_all(int socket, const void *bytes, size_t count) {
    for (const char *rest = bytes; count > 0;) {
        ssize_t sent = send(socket, rest, count, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        rest += MAX(sent, 0);
        count -= (size_t)MAX(sent, 0);
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t count) {
    for (char *rest = bytes; count > 0;) {
        ssize_t received = recv(socket, rest, count, 0);
        if (received == 0 || (received < 0 && errno != EINTR))
            return false;
        rest += MAX(received, 0);
        count -= (size_t)MAX(received, 0);
    }
    return true;
}

static char *scratch_of(const Pool *pool, pid_t process) {
    return pool->folder ? g_strdup_printf("%s/%d", pool->folder, (int)process) : NULL;
}

static void end_process_group(int number) {
    (void)number;
    kill(0, SIGKILL);
}

/* A reply travels after its length. The worker ends with _exit(), and so never closes the parent's
 * database or flushes its streams. */
static void G_GNUC_NORETURN serve(const Pool *pool, int socket, pid_t parent) {
    setpgid(0, 0);
    signal(SIGINT, SIG_DFL);
    signal(SIGTTOU, SIG_IGN);
    signal(SIGTERM, end_process_group);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    g_autofree char *scratch = scratch_of(pool, getpid());
    scratch_assign(scratch);
    GByteArray *reply = pool->reply;
    for (size_t job = 0; getppid() == parent && receive_all(socket, &job, sizeof job);) {
        g_byte_array_set_size(reply, 0);
        pool->client.work(pool->client.context, job, reply);
        if (!send_all(socket, &reply->len, sizeof reply->len) ||
            !send_all(socket, reply->data, reply->len))
            break;
    }
    _exit(0);
}

static bool start(Worker *worker, const Pool *pool, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_work(error, "cannot start a worker: %s", g_strerror(errno));
    pid_t parent = getpid(), process = fork();
    if (process == 0) {
        close(ends[0]);
        psdlab_set_threads(1);
        serve(pool, ends[1], parent);
    }
    int cause = errno;
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return fail_work(error, "cannot start a worker: %s", g_strerror(cause));
    }
    setpgid(process, process); /* here too, so that it holds before any kill */
    worker->process = process;
    worker->socket = ends[0];
    return true;
}

/* Returns its wait status. */
static int stop(Worker *worker) {
    int status = 0;
    kill(-worker->process, SIGKILL);
    close(worker->socket);
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    worker->process = 0;
    return status;
}

static JobTie next_tie(const Pool *pool) {
    return pool->next_job < pool->job_count ? pool->client.tie(pool->client.context, pool->next_job)
                                            : TIE_NONE;
}

static size_t jobs_waiting(const Worker *worker) {
    return worker->end - worker->next;
}

/* An idle worker gets all the jobs on the next data. But first it takes half of those that wait
 * behind a long job or, at the end of a round, behind any. */
static void set_jobs_aside(Worker *worker, Pool *pool) {
    int64_t long_ago = g_get_monotonic_time() - LONG_JOB_MS * G_TIME_SPAN_MILLISECOND;
    bool round_ends = next_tie(pool) == TIE_NONE;
    Worker *busiest = worker;
    for (Worker *other = pool->workers; other < pool->workers + pool->worker_count; other++)
        if ((round_ends || other->job_started < long_ago) &&
            jobs_waiting(other) > jobs_waiting(busiest))
            busiest = other;
    if (busiest != worker) {
        size_t middle = busiest->next + jobs_waiting(busiest) / 2;
        worker->next = middle;
        worker->end = busiest->end;
        busiest->end = middle;
    } else if (pool->next_job < pool->job_count) {
        worker->next = pool->next_job++;
        while (next_tie(pool) == TIE_DATA)
            pool->next_job++;
        worker->end = pool->next_job;
    }
}

static bool give_next_job(Worker *worker, Pool *pool, GError **error) {
    if (!jobs_waiting(worker))
        set_jobs_aside(worker, pool);
    if (!jobs_waiting(worker)) {
        if (worker->process)
            stop(worker);
        return true;
    }
    if (!worker->process && !start(worker, pool, error))
        return false;
    worker->job = worker->next++;
    worker->job_started = g_get_monotonic_time();
    /* If the worker has just died, the poll will show it. */
    send_all(worker->socket, &worker->job, sizeof worker->job);
    return true;
}

static char *describe_death(int status) {
    if (!WIFSIGNALED(status))
        return g_strdup_printf("its worker exited with status %d", WEXITSTATUS(status));
    if (WTERMSIG(status) == SIGTRAP) /* how GLib ends a process that it cannot allocate for */
        return g_strdup("its worker ran out of memory");
    return g_strdup_printf("its worker was killed by signal %d (%s)%s", WTERMSIG(status),
                           g_strsignal(WTERMSIG(status)),
                           WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "");
}

static double time_limit(const Worker *worker, const Pool *pool) {
    return pool->client.time_limit(pool->client.context, worker->job);
}

static bool is_overdue(const Worker *worker, const Pool *pool) {
    return worker->process && (double)(g_get_monotonic_time() - worker->job_started) >
                                  G_USEC_PER_SEC * time_limit(worker, pool);
}

/* Stops the worker, and says why its job has no result. */
static char *bury(Worker *worker, const Pool *pool, bool overdue) {
    g_autofree char *scratch = scratch_of(pool, worker->process);
    int status = stop(worker);
    g_autofree char *cause = overdue
                                 ? g_strdup_printf("stopped at the time limit of %s s",
                                                   number_rounded(time_limit(worker, pool), 6).text)
                                 : describe_death(status);
    g_autofree char *last_words = scratch ? scratch_last_words(scratch) : NULL;
    if (scratch)
        scratch_remove(scratch);
    return g_strconcat(cause, last_words, NULL);
}

static bool collect_from(Worker *worker, Pool *pool, bool overdue, GError **error) {
    size_t job = worker->job;
    guint length = 0;
    bool replied =
        !overdue && receive_all(worker->socket, &length, sizeof length) &&
        receive_all(worker->socket, g_byte_array_set_size(pool->reply, length)->data, length);
    if (!replied && interrupted)
        return true;
    g_autofree char *death = replied ? NULL : bury(worker, pool, overdue);
    /* The worker gets its next job first, so that it works while this one is stored. */
    g_autoptr(GError) start_error = NULL;
    give_next_job(worker, pool, &start_error);
    if (!pool->client.collect(pool->client.context, job, replied ? pool->reply : NULL, death,
                              error))
        return false;
    return !start_error || fail_work(error, "%s", start_error->message);
}

static bool supervise(Pool *pool, GError **error) {
    for (size_t w = 0; w < pool->worker_count; w++)
        if (!give_next_job(&pool->workers[w], pool, error))
            return false;
    g_autofree struct pollfd *watched = g_new0(struct pollfd, pool->worker_count);
    while (!interrupted) {
        size_t busy = 0;
        for (size_t w = 0; w < pool->worker_count; w++) {
            const Worker *worker = &pool->workers[w];
            watched[w] = (struct pollfd){worker->process ? worker->socket : -1, POLLIN, 0};
            busy += worker->process != 0;
        }
        if (busy == 0)
            return true;
        poll(watched, pool->worker_count, TICK_MS);
        for (size_t w = 0; w < pool->worker_count; w++)
            if ((watched[w].revents || is_overdue(&pool->workers[w], pool)) &&
                !collect_from(&pool->workers[w], pool, !watched[w].revents, error))
                return false;
        pool->client.tick(pool->client.context);
    }
    return fail_work(error, INTERRUPTED);
}

bool pool_run(size_t job_count, size_t worker_count, PoolClient client, GError **error) {
    g_autofree Worker *workers = g_new0(Worker, MIN(worker_count, job_count));
    g_autoptr(GByteArray) reply = g_byte_array_new();
    g_autofree char *folder = job_count ? g_dir_make_tmp("psdlab-XXXXXX", NULL) : NULL;
    Pool pool = {client, job_count, 0, MIN(worker_count, job_count), workers, reply, folder};
    struct sigaction catching = {.sa_handler = on_signal}, on_int, on_term;
    interrupted = 0;
    sigaction(SIGINT, &catching, &on_int);
    sigaction(SIGTERM, &catching, &on_term);
    fflush(NULL);
    bool ok = supervise(&pool, error);
    for (size_t w = 0; w < pool.worker_count; w++)
        if (workers[w].process)
            stop(&workers[w]);
    if (folder)
        scratch_remove(folder);
    sigaction(SIGINT, &on_int, NULL);
    sigaction(SIGTERM, &on_term, NULL);
    return ok;
}
