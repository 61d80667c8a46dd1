/* Independent tasks that may fail. */
#pragma once

#include "psdlab.h"

typedef psdlab_status psd_fallible_task(void *context, size_t task);

/* Runs the tasks on the allowed threads. If any fail, the status and message of the first of them
 * become the calling thread's own. */
psdlab_status psd_run_tasks(psd_fallible_task *run, void *context, size_t tasks);
