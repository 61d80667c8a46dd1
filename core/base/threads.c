#include "base/threads.h"

#include "base/matrix.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_THREADS = 256 };

static _Thread_local size_t threads_allowed;

typedef struct {
    psd_task *run;
    void *context;
    size_t tasks;
    atomic_size_t next_task, next_thread;
} task_queue;

void psdlab_set_threads(size_t count) {
    threads_allowed = psd_min(count, MOST_THREADS);
}

size_t psd_threads_for(size_t tasks) {
    return threads_allowed && tasks ? psd_min(threads_allowed, tasks) : 1;
}

static void *take_tasks(void *pointer) {
    task_queue *queue = pointer;
    size_t thread = queue->next_thread++;
    for (size_t task = queue->next_task++; task < queue->tasks; task = queue->next_task++)
        queue->run(queue->context, thread, task);
    return NULL;
}

/* If a thread cannot start, the others do its share. */
void psd_share_out(psd_task *run, void *context, size_t tasks) {
    task_queue queue = {.run = run, .context = context, .tasks = tasks};
    pthread_t others[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < psd_threads_for(tasks) &&
           pthread_create(&others[started], NULL, take_tasks, &queue) == 0)
        started++;
    take_tasks(&queue);
    while (started)
        pthread_join(others[--started], NULL);
}
