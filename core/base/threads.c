/* The caller takes tasks too, and waits only for those that have begun. So a thread that cannot
 * start, or that a busy machine keeps waiting, costs nothing. */
#include "base/threads.h"

#include "base/matrix.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MOST_THREADS = 256, MOST_PARTS = 64 };

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    psd_task *run;
    void *context;
    const volatile int *interrupt_flag;
    size_t tasks, next_task, width; /* threads from `width` on sit this round out */
    atomic_size_t rounds, finished_rounds;
    size_t unfinished;
    bool closing;
    size_t started, numbered;
    pthread_t helpers[MOST_THREADS];
} team;

static _Thread_local size_t threads_allowed;
static _Thread_local bool keeping;
static _Thread_local team own = {PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

void psdlab_set_threads(size_t count) {
    threads_allowed = psd_min(count, MOST_THREADS);
}

size_t psd_threads_for(size_t tasks) {
    return threads_allowed && tasks ? psd_min(threads_allowed, tasks) : 1;
}

/* These two are entered and left with the lock held. Waking a thread takes as long as a short
 * task, so it polls before it sleeps. */
static void await_change(team *t, const atomic_size_t *counter, size_t seen) {
    enum { POLLS = 1000 };
    pthread_mutex_unlock(&t->lock);
    for (size_t poll = 0; poll < POLLS && *counter == seen; poll++)
        sched_yield();
    pthread_mutex_lock(&t->lock);
    while (*counter == seen)
        pthread_cond_wait(&t->changed, &t->lock);
}

static void take_tasks(team *t, size_t thread) {
    while (thread < t->width && t->next_task < t->tasks) {
        size_t task = t->next_task++;
        psdlab_set_interrupt(t->interrupt_flag);
        pthread_mutex_unlock(&t->lock);
        t->run(t->context, thread, task);
        pthread_mutex_lock(&t->lock);
        if (--t->unfinished == 0) {
            t->finished_rounds++;
            pthread_cond_broadcast(&t->changed);
        }
    }
}

static void *help(void *pointer) {
    team *t = pointer;
    pthread_mutex_lock(&t->lock);
    size_t thread = ++t->numbered;
    for (take_tasks(t, thread); !t->closing; take_tasks(t, thread))
        await_change(t, &t->rounds, t->rounds);
    pthread_mutex_unlock(&t->lock);
    return NULL;
}

bool psd_keep_threads(void) {
    bool outermost = !keeping;
    keeping = true;
    return outermost;
}

void psd_release_threads(const bool *outermost) {
    keeping = !*outermost;
    if (keeping || !own.started)
        return;
    pthread_mutex_lock(&own.lock);
    own.closing = true;
    own.rounds++;
    pthread_cond_broadcast(&own.changed);
    pthread_mutex_unlock(&own.lock);
    while (own.started)
        pthread_join(own.helpers[--own.started], NULL);
    own.closing = false;
    own.numbered = 0;
}

static void run_round(team *t, psd_task *run, void *context, size_t tasks, size_t width) {
    while (t->started + 1 < width && pthread_create(t->helpers + t->started, NULL, help, t) == 0)
        t->started++;
    pthread_mutex_lock(&t->lock);
    t->run = run;
    t->context = context;
    t->interrupt_flag = psd_interrupt_flag();
    t->tasks = t->unfinished = tasks;
    t->next_task = 0;
    t->width = width;
    t->rounds++;
    pthread_cond_broadcast(&t->changed);
    take_tasks(t, 0);
    if (t->unfinished)
        await_change(t, &t->finished_rounds, t->finished_rounds);
    pthread_mutex_unlock(&t->lock);
}

void psd_share_out(psd_task *run, void *context, size_t tasks) {
    size_t allowed = threads_allowed, width = psd_threads_for(tasks);
    if (width == 1) {
        for (size_t task = 0; task < tasks; task++)
            run(context, 0, task);
        return;
    }
    PSD_KEEP_THREADS;
    threads_allowed = 1;
    run_round(&own, run, context, tasks, width);
    threads_allowed = allowed;
}

static psd_cut cut_into(size_t parts, size_t count, size_t unit) {
    size_t size = psd_max(psd_parts_of(count, parts * unit), 1) * unit;
    return (psd_cut){count, size, psd_parts_of(count, size)};
}

/* A power of two of parts divides evenly among the usual numbers of cores. */
psd_cut psd_cut_up(size_t count, size_t least, size_t unit) {
    size_t parts = 1;
    while (parts < MOST_PARTS && 2 * parts * least <= count)
        parts *= 2;
    return cut_into(parts, count, unit);
}

psd_cut psd_cut_for_threads(size_t count, size_t least, size_t unit) {
    return cut_into(psd_threads_for(count / least), count, unit);
}

psd_cut psd_cut_for_blas(size_t side, size_t work_for_each) {
    size_t least = psd_max(8 * (size_t)sqrt((double)side), psd_worth_a_task(work_for_each));
    return psd_cut_up(side, least, 16);
}

typedef struct {
    psd_part_task *run;
    void *context;
    psd_cut cut;
} cut_work;

static void run_part(void *context, size_t thread, size_t part) {
    const cut_work *work = context;
    size_t first = part * work->cut.size;
    work->run(work->context, thread, first, psd_min(work->cut.size, work->cut.count - first));
}

void psd_share_parts(psd_part_task *run, void *context, psd_cut cut) {
    psd_share_out(run_part, &(cut_work){run, context, cut}, cut.parts);
}
