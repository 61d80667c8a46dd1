#include "auto/attempts.h"

#include "base/arena.h"
#include "base/threads.h"

typedef struct {
    psdlab_status status;
    const char *cause;
} outcome;

typedef struct {
    psd_attempt *attempt;
    void *context;
    outcome *outcomes;
} attempts;

static void attempt_one(void *context, size_t thread, size_t task) {
    (void)thread;
    const attempts *all = context;
    psdlab_status status = psd_check_interrupt();
    all->outcomes[task].status = status ? status : all->attempt(all->context, task);
    all->outcomes[task].cause = psdlab_last_error();
}

psdlab_status psd_attempt_all(psd_attempt *attempt, void *context, size_t tasks) {
    PSD_ARENA(arena);
    attempts all = {attempt, context, psd_take(&arena, outcome, tasks)};
    if (!all.outcomes)
        return psd_arena_status(&arena);
    psd_share_out(attempt_one, &all, tasks);
    for (size_t task = 0; task < tasks; task++)
        if (all.outcomes[task].status)
            return psd_fail(all.outcomes[task].status, all.outcomes[task].cause);
    return PSDLAB_OK;
}
