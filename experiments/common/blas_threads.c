/* As it loads, OpenBLAS starts a thread with a large buffer for each core. They spin for a while
 * beside our own, and hang under a tight `ulimit -v`. So the process has one core until then. */
#include "common/blas_threads.h"

#include <cblas.h>
#include <sched.h>
#include <stdbool.h>

static cpu_set_t allowed;
static bool confined;

static void confine(void) {
    cpu_set_t present = {0};
    CPU_SET((size_t)sched_getcpu(), &present);
    confined = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
               sched_setaffinity(0, sizeof present, &present) == 0;
}

/* This list runs before any library's constructor. */
__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = confine;

void blas_use_one_thread(void) {
    if (confined)
        sched_setaffinity(0, sizeof allowed, &allowed);
    confined = false;
    openblas_set_num_threads(1);
}
