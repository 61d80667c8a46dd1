#pragma once

#include <time.h>

/* This thread's processor time, so that other work on the same cores does not count. */
static inline double processor_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}
