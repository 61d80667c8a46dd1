/* Independent tasks that may fail. */
#pragma once

#include "psdlab.h"

typedef psdlab_status psd_attempt(void *context, size_t task);

/* Shares out all the tasks. The failure of the lowest task becomes the calling thread's own. */
psdlab_status psd_attempt_all(psd_attempt *attempt, void *context, size_t tasks);
