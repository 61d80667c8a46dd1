/* Independent tasks, shared out among the threads that psdlab_set_threads() allows. */
#pragma once

#include "psdlab.h"

/* `thread` is below the number of threads, and picks a workspace. */
typedef void psd_task(void *context, size_t thread, size_t task);

/* At least 1, and no more than there are tasks. */
size_t psd_threads_for(size_t tasks);

/* Does each task once, in any order, on psd_threads_for(tasks) threads. */
void psd_share_out(psd_task *run, void *context, size_t tasks);
