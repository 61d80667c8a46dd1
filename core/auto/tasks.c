#include "auto/tasks.h"

#include "base/arena.h"
#include "base/threads.h"

typedef struct {
    psdlab_status status;
    const char *cause;
} outcome;

typedef struct {
    psd_fallible_task *run;
    void *context;
    outcome *outcomes;
} task_list;

static void run_one(void *context, size_t thread, size_t task) {
    (void)thread;
    const task_list *all = context;
    psdlab_status status = psd_check_interrupt();
    all->outcomes[task].status = status ? status : all->run(all->context, task);
    all->outcomes[task].cause = psdlab_last_error();
}

psdlab_status psd_run_tasks(psd_fallible_task *run, void *context, size_t tasks) {
    PSD_ARENA(arena);
    task_list all = {run, context, psd_take(&arena, outcome, tasks)};
    if (!all.outcomes)
        return psd_arena_status(&arena);
    psd_share_out(run_one, &all, tasks);
    for (size_t task = 0; task < tasks; task++)
        if (all.outcomes[task].status)
            return psd_fail(all.outcomes[task].status, all.outcomes[task].cause);
    return PSDLAB_OK;
}
